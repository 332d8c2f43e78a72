rules:
- {match: "**", tag: A}
- {match: ui/, mipmaps: yes, aniso: 4}
- {match: "H?RO*", tag: "A (Group 0)"}
