<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="things" tilewidth="260" tileheight="460" tilecount="5" columns="0">
 <tile id="0" type="heart"><image width="48" height="48" source="../art/heart.png"/></tile>
 <tile id="1" type="thorns"><image width="48" height="36" source="../art/thorns.png"/></tile>
 <tile id="2" type="sign"><image width="64" height="64" source="../art/sign.png"/></tile>
 <tile id="3" type="door"><image width="112" height="128" source="../art/door.png"/></tile>
 <tile id="4" type=""><image width="220" height="460" source="../art/lighthouse.png"/></tile>
</tileset>
