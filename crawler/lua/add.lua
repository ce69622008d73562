-- Take new URLs into a run. ARGV: run, "1" for seeds, and offers a line each. Returns refusals by limit.
local name, are_seeds = ARGV[2], ARGV[3] == "1"
local run, seen, sites, spare = key("run", name), key("seen", name), key("sites", name), key("spare", name)
if not run_of(name) then
  return { 0, 0, 0 }
end
local state = redis.call("HMGET", run, "quota", "per_site", "max_queued", "outstanding")
local quota, per_site, max_queued = tonumber(state[1]), tonumber(state[2]), tonumber(state[3])
local outstanding = tonumber(state[4])
local SITEMAPS_PER_SITE, SPARE = 200, 10000
local over_site, over_quota, over_queue, added = 0, 0, 0, 0

for site, task, url in string.gmatch(ARGV[4], "([^\t\n]+)\t(([^\t]+)[^\n]*)") do
  local mark = digest(url)
  if redis.call("SISMEMBER", seen, mark) == 0 then
    local is_page = string.sub(task, -1) == "p"
    local counted = is_page and site or "sitemaps " .. site
    local limit = is_page and per_site or SITEMAPS_PER_SITE
    if not are_seeds and tonumber(redis.call("HGET", sites, counted) or 0) >= limit then
      over_site = over_site + 1
    elseif not are_seeds and outstanding + added >= max_queued then
      over_queue = over_queue + 1
    elseif is_page and quota <= 0 and redis.call("LLEN", spare) >= SPARE then
      over_quota = over_quota + 1
    else
      redis.call("SADD", seen, mark)
      redis.call("HINCRBY", sites, counted, 1)
      if is_page and quota <= 0 then
        redis.call("RPUSH", spare, name .. "\t" .. task)
      else
        enqueue(name .. "\t" .. task, "RPUSH")
        added = added + 1
        quota = is_page and quota - 1 or quota
      end
    end
  end
end

redis.call("HSET", run, "quota", quota, "outstanding", outstanding + added)
redis.call("HINCRBY", run, "admitted", added)
return { over_site, over_quota, over_queue }
