-- Hold hosts that are due, and lease a few entries of each. ARGV: owner, how many hosts, "1" to take bulk work too.
-- Returns whether more is waiting, and { host, entries } for each host.
local owner, wanted = ARGV[2], tonumber(ARGV[3])
local lanes = ARGV[4] == "1" and LANES or { "urgent" }
local DEAD_PER_CALL = 5000

for _, entry in ipairs(redis.call("ZRANGE", key("later"), "-inf", now, "BYSCORE", "LIMIT", 0, 1000)) do
  redis.call("ZREM", key("later"), entry)
  enqueue(entry, "LPUSH")
end

local dead = 0
local function take(queue)
  local taken, batch = {}, 1
  while #taken < batch and dead < DEAD_PER_CALL do
    local entry = redis.call("LPOP", queue)
    if not entry then
      break
    end
    local run = run_of((parts(entry)))
    if run then
      batch = #taken == 0 and run.batch or batch
      taken[#taken + 1] = entry
    else
      dead = dead + 1
    end
  end
  return taken
end

local turns, waiting = {}, redis.call("EXISTS", key("later"))
for _, lane in ipairs(lanes) do
  for _, host in ipairs(redis.call("ZRANGE", key("ready", lane), "-inf", now, "BYSCORE", "LIMIT", 0, wanted - #turns)) do
    for _, each in ipairs(LANES) do
      redis.call("ZREM", key("ready", each), host)
    end
    local entries = take(key("queue", lane, host))
    if #entries > 0 then
      redis.call("HSET", key("held"), host, owner)
      redis.call("SADD", key("leases", owner), unpack(entries))
      turns[#turns + 1] = { host, entries }
    else
      free_host(host, owner, 0)
    end
  end
  waiting = waiting + redis.call("EXISTS", key("ready", lane))
end
if #turns > 0 then
  redis.call("SADD", key("owners"), owner)
end
return cjson.encode({ waiting, turns })
