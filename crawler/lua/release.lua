-- End leases whose segment is durable. ARGV: owner, and JSON of [lease, whether a page failed] for each.
for _, ended in ipairs(cjson.decode(ARGV[3])) do
  local lease, failed = unpack(ended)
  local name = parts(lease)
  if redis.call("SREM", key("leases", ARGV[2]), lease) == 1 and run_of(name) then
    local run = key("run", name)
    local stand_in = failed and redis.call("LPOP", key("spare", name))
    if stand_in then
      enqueue(stand_in, "RPUSH")
      redis.call("HINCRBY", run, "admitted", 1)
    else
      redis.call("HINCRBY", run, "outstanding", -1)
      redis.call("HINCRBY", run, "quota", failed and 1 or 0)
    end
  end
end
