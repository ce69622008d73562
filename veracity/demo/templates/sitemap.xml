<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
{% for page in site.open_pages() %}
<url><loc>http://{{ host }}{{ page.path }}</loc></url>
{% endfor %}
</urlset>
