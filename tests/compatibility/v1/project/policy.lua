return {
  version = 1,
  group_atlases = function(_, job, importers)
    job:start_from("default")
    job:add_atlas("Icons", { padding = 4 })
    for _, importer in ipairs(importers) do
      if importer.path:find("icon") then
        job:assign("Icons", importer.sprites[1], "rect", "none")
      end
    end
  end,
}
