<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="city" tilewidth="32" tileheight="32" tilecount="1584" columns="48">
 <image source="city.png" width="1536" height="1056"/>
</tileset>
