<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="sand" tilewidth="64" tileheight="64" tilecount="128" columns="16">
 <image source="sand.png" width="1024" height="512"/>
</tileset>
