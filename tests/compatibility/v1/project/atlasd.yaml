output: ../output
formats: [cocos2d]
policy: policy.lua
target: Standalone
scales: [1]
cache_megabytes: 64
packing: always
defaults: {padding: 2, rotate: true, max_size: 256}
rules:
  - {match: "tight/**", tag: Plants, mode: tight, pivot: [0.5, 1]}
  - {match: "sliced/**", tag: Plants, mode: sliced}
  - {match: "ui/**", tag: UI, filter: point, extrude: 1, secondary: {_NormalMap: _n}}
  - {match: ui/panel.png, border: [1, 2, 3, 4]}
  - {match: ui/strip.png, grid: 8}
  - {match: [drafts], exclude: true}
