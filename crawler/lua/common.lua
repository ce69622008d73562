-- Put before each script. ARGV[1] is the prefix of the frontier's keys.
--
-- run:RUN          hash  a crawl's rules and counts; without it, the crawl's entries are dead
-- seen:RUN         set   digests of the URLs that it has taken
-- sites:RUN        hash  how many URLs it has taken from each site
-- spare:RUN        list  entries past max_pages, which stand in for pages that fail
-- queue:LANE:HOST  list  entries, each "RUN <tab> URL <tab> ..."; LANE is urgent or bulk
-- ready:LANE       zset  hosts with entries and no holder, by when they may be fetched
-- rest:HOST        text  when the host may be fetched; it expires then
-- pace:HOST        text  the delay that the host's robots.txt asks for
-- held             hash  the crawler that holds each host
-- leases:OWNER     set   a crawler's entries, until their segment is durable
-- owners           set   crawlers that have held something
-- later            zset  entries that wait for a retry

local prefix = ARGV[1]
local LANES = { "urgent", "bulk" }
local time = redis.call("TIME")
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local function key(...)
  return prefix .. table.concat({ ... }, ":")
end

local function digest(url)
  return string.sub(redis.sha1hex(url), 1, 15)
end

local function parts(entry)
  return string.match(entry, "^(%w+)\t(%a+://([^/]+)[^\t]*)")
end

local runs = {}
local function run_of(name)
  if runs[name] == nil then
    local found = redis.call("HMGET", key("run", name), "lane", "batch", "delay")
    runs[name] = found[1] and { lane = found[1], batch = tonumber(found[2]), delay = tonumber(found[3]) }
  end
  return runs[name]
end

local function make_ready(lane, host)
  if redis.call("HEXISTS", key("held"), host) == 0 then
    redis.call("ZADD", key("ready", lane), "NX", redis.call("GET", key("rest", host)) or now, host)
  end
end

local function enqueue(entry, push)
  local name, _, host = parts(entry)
  local run = run_of(name)
  if run and redis.call(push, key("queue", run.lane, host), entry) == 1 then
    make_ready(run.lane, host)
  end
end

local function free_host(host, owner, rest)
  -- The clock was rounded down, so one more millisecond keeps the delay whole.
  local due = rest > 0 and now + rest + 1 or now
  if due > tonumber(redis.call("GET", key("rest", host)) or now) then
    redis.call("SET", key("rest", host), due, "PXAT", due)
  end
  if redis.call("HGET", key("held"), host) == owner then
    redis.call("HDEL", key("held"), host)
  end
  for _, lane in ipairs(LANES) do
    if redis.call("EXISTS", key("queue", lane, host)) == 1 then
      redis.call("ZADD", key("ready", lane), "XX", "GT", due, host)
      make_ready(lane, host)
    end
  end
end
