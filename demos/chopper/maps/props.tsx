<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="props" tilewidth="128" tileheight="128" tilecount="16" columns="4">
 <image source="props.png" width="512" height="512"/>
 <tile id="0"><objectgroup><object id="1" x="36" y="36" width="56" height="56"/></objectgroup></tile>
 <tile id="1"><objectgroup><object id="1" x="36" y="36" width="56" height="56"/></objectgroup></tile>
 <tile id="2"><objectgroup><object id="1" x="36" y="36" width="56" height="56"/></objectgroup></tile>
 <tile id="3"><objectgroup><object id="1" x="36" y="36" width="56" height="56"/></objectgroup></tile>
 <tile id="4"><objectgroup><object id="1" x="36" y="36" width="56" height="56"/></objectgroup></tile>
 <tile id="5"><objectgroup><object id="1" x="36" y="36" width="56" height="56"/></objectgroup></tile>
 <tile id="6"><objectgroup><object id="1" x="36" y="36" width="56" height="56"/></objectgroup></tile>
 <tile id="7"><objectgroup><object id="1" x="36" y="36" width="56" height="56"/></objectgroup></tile>
 <tile id="8"><objectgroup><object id="1" x="36" y="36" width="56" height="56"/></objectgroup></tile>
 <tile id="9"><objectgroup><object id="1" x="36" y="36" width="56" height="56"/></objectgroup></tile>
 <tile id="10"><objectgroup><object id="1" x="36" y="36" width="56" height="56"/></objectgroup></tile>
 <tile id="11"><objectgroup><object id="1" x="36" y="36" width="56" height="56"/></objectgroup></tile>
 <tile id="12"><objectgroup><object id="1" x="36" y="36" width="56" height="56"/></objectgroup></tile>
 <tile id="13"><objectgroup><object id="1" x="36" y="36" width="56" height="56"/></objectgroup></tile>
</tileset>
