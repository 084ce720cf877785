<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="arena" tilewidth="32" tileheight="32" tilecount="2400" columns="48">
 <image source="arena.png" width="1536" height="1600"/>
</tileset>
