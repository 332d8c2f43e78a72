-- One atlas for each folder, so that what a level or a screen loads together is packed together.
-- Sprites are packed tight, except on the interface, where they are drawn as rectangles.
return {
  version = 1,
  group_atlases = function(_, job, importers)
    for _, importer in ipairs(importers) do
      local folder = importer.path:match("^(.*)/") or "Other"
      local name = folder:gsub("^Assets/", ""):gsub("/", "-")
      local is_interface = ("/" .. folder:lower() .. "/"):find("/ui/", 1, true)
      job:add_atlas(name)
      for _, sprite in ipairs(importer.sprites) do
        job:assign(name, sprite, is_interface and "rect" or "tight")
      end
    end
  end,
}
