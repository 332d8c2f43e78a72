# An example project. Pack it with `atlasctl pack`, or browse it with `atlasctl view`.
# The sprites are drawn by ../draw_garden.py.

# Pack each sprite by its outline, and let it turn and flip where that saves room.
# A mirrored copy, such as butterflies/monarch_left.png, then takes no room at all.
policy: tight-rotate

defaults:
  padding: 2 # clear texels between two sprites
  square: true # by default a page takes whichever shape is smallest

# Rules apply in order, and a later one wins. Images with the same tag share an atlas.
rules:
  - match: "**"
    tag: Garden

  # Things that stand on the ground are placed by their foot.
  - match: "mushrooms/*"
    pivot: [0.5, 1]
  - match: "snail/*"
    pivot: [0.5, 1]

  # [RECT] keeps these as plain rectangles, which interface toolkits need. The atlas is named UI.
  - match: "ui/*"
    tag: "[RECT]UI"
    border: [12, 12, 12, 14] # nine-slice: left, top, right, bottom
  - match: "ui/panel.png"
    border: [24, 24, 24, 24]
