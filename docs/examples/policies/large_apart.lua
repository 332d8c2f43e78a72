-- The tight policy's atlases, with two changes: pages are smaller on phones, and large sprites such as backdrops
-- get an atlas of their own, so that they neither crowd the small ones out nor overflow a phone's page.
local LARGE = 512
local PHONES = { Android = true, iOS = true }

return {
  version = 1,
  group_atlases = function(target, job)
    for _, atlas in ipairs(job:start_from("tight")) do
      local large = atlas.name .. " Large"
      job:add_atlas(large, atlas.settings)
      job:add_atlas(large, { max_size = 4096 })
      if PHONES[target] then
        job:add_atlas(atlas.name, { max_size = 1024 })
      end
      for _, sprite in ipairs(atlas.sprites) do
        if math.max(sprite.width, sprite.height) > LARGE then
          job:assign(large, sprite)
        end
      end
    end
  end,
}
