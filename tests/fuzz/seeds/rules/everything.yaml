output: build\atlases
formats: [pixi, godot4]
policy: tight
target: Android
scales: [1, 0.5]
cache_megabytes: 64
packing: builds
defaults: {padding: 2, mode: sliced}
rules:
  - match: ["ui/**", "./h[a-e]ro.{png,psd}"]
    tag: "[RECT]UI"
    filter: point
    pivot: [0.5, 1]
  - {match: "*.psd", exclude: true}
  - match: hero.png
    secondary: {_NormalMap: _n}
    grid: [16, 8]
    format: bc3
