-- Give hosts back. ARGV: owner, and JSON of [host, rest, pace, [[lease, entry to queue instead, wait], ...]] for each.
local owner = ARGV[2]
local DAY = 86400

for _, turn in ipairs(cjson.decode(ARGV[3])) do
  local host, rest, pace, returned = unpack(turn)
  for index = #returned, 1, -1 do
    local lease, entry, wait = unpack(returned[index])
    local name, url = parts(entry)
    if redis.call("SREM", key("leases", owner), lease) == 1 and run_of(name) then
      redis.call("SADD", key("seen", name), digest(url)) -- a redirect's target needs no fetch of its own
      if wait > 0 then
        redis.call("ZADD", key("later"), now + wait, entry)
      else
        enqueue(entry, "LPUSH")
      end
    end
  end
  if pace > 0 then
    redis.call("SET", key("pace", host), pace, "EX", DAY)
  end
  free_host(host, owner, rest)
end
