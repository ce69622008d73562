-- Put back all that a stopped or dead crawler held. ARGV: owner.
local owner = ARGV[2]
local delays = {}

for _, lease in ipairs(redis.call("SMEMBERS", key("leases", owner))) do
  local name, _, host = parts(lease)
  local run = run_of(name)
  delays[host] = math.max(delays[host] or 0, run and run.delay or 0)
  enqueue(lease, "LPUSH")
end

-- A host's leases may all be released before its turn is ended, and then any run may have been its last.
local longest = 0
for _, name in ipairs(redis.call("SMEMBERS", key("runs"))) do
  longest = math.max(longest, run_of(name) and run_of(name).delay or 0)
end

local held = redis.call("HGETALL", key("held"))
for index = 1, #held, 2 do
  local host = held[index]
  if held[index + 1] == owner then
    -- Its last request may have been a moment ago.
    free_host(host, owner, math.max(delays[host] or longest, tonumber(redis.call("GET", key("pace", host)) or 0)))
  end
end
redis.call("DEL", key("leases", owner))
redis.call("SREM", key("owners"), owner)
