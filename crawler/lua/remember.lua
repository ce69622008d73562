-- Tell a rebuilt run what is done. ARGV: run, then "site <tab> URL <tab> 1 if it gave a page" a line each.
local name = ARGV[2]
if run_of(name) then
  for site, url, stored in string.gmatch(ARGV[3], "([^\t\n]+)\t([^\t]+)\t(%d)") do
    redis.call("SADD", key("seen", name), digest(url))
    redis.call("HINCRBY", key("sites", name), site, 1)
    if stored == "1" then
      redis.call("HINCRBY", key("run", name), "quota", -1)
    end
  end
end
