# A private SearXNG for Veracity. Its secret key comes from SEARXNG_SECRET.
use_default_settings: true

general:
  enable_metrics: false

search:
  formats: [html, json] # without json, it answers Veracity with 403

server:
  limiter: false # it would take Veracity for a bot
  public_instance: false
