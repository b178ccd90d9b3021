<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="night" tilewidth="48" tileheight="48" tilecount="84" columns="12">
 <image source="../art/night/tiles.png" width="576" height="336"/>
 <tile id="0" type="coin"><animation><frame tileid="0" duration="100"/><frame tileid="1" duration="100"/><frame tileid="2" duration="100"/><frame tileid="3" duration="100"/><frame tileid="4" duration="100"/><frame tileid="5" duration="100"/></animation></tile>
 <tile id="6" type=""><animation><frame tileid="6" duration="110"/><frame tileid="7" duration="110"/><frame tileid="8" duration="110"/><frame tileid="9" duration="110"/><frame tileid="10" duration="110"/><frame tileid="11" duration="110"/><frame tileid="12" duration="110"/><frame tileid="13" duration="110"/></animation></tile>
 <tile id="15" type=""><properties><property name="oneway" type="bool" value="true"/></properties><objectgroup><object id="1" x="0" y="0" width="48" height="14"/></objectgroup></tile>
 <tile id="17" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="18" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="19" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="20" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="21" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="22" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="23" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="24" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="25" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="26" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="27" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="28" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="29" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="30" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="31" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="32" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="33" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="34" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="35" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="36" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="37" type=""><objectgroup><object id="1" x="0" y="0"><polygon points="0,0 48,48 0,48"/></object></objectgroup></tile>
 <tile id="38" type=""><objectgroup><object id="1" x="0" y="0"><polygon points="0,0 48,24 48,48 0,48"/></object></objectgroup></tile>
 <tile id="39" type=""><objectgroup><object id="1" x="0" y="0"><polygon points="0,24 48,48 0,48"/></object></objectgroup></tile>
 <tile id="40" type=""><objectgroup><object id="1" x="0" y="0"><polygon points="0,0 48,24 48,48 0,48"/></object></objectgroup></tile>
 <tile id="41" type=""><objectgroup><object id="1" x="0" y="0"><polygon points="0,24 48,48 0,48"/></object></objectgroup></tile>
 <tile id="42" type=""><objectgroup><object id="1" x="0" y="0"><polygon points="0,48 48,0 48,48"/></object></objectgroup></tile>
 <tile id="43" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="44" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="45" type=""><objectgroup><object id="1" x="0" y="0"><polygon points="0,0 48,24 48,48 0,48"/></object></objectgroup></tile>
 <tile id="46" type=""><objectgroup><object id="1" x="0" y="0"><polygon points="0,24 48,48 0,48"/></object></objectgroup></tile>
 <tile id="47" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="48" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="49" type=""><objectgroup><object id="1" x="0" y="0"><polygon points="0,0 48,48 0,48"/></object></objectgroup></tile>
 <tile id="50" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="51" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="52" type=""><objectgroup><object id="1" x="0" y="0"><polygon points="0,0 48,24 48,48 0,48"/></object></objectgroup></tile>
 <tile id="53" type=""><objectgroup><object id="1" x="0" y="0"><polygon points="0,24 48,48 0,48"/></object></objectgroup></tile>
 <tile id="54" type=""><objectgroup><object id="1" x="0" y="0"><polygon points="0,48 48,24 48,48"/></object></objectgroup></tile>
 <tile id="55" type=""><objectgroup><object id="1" x="0" y="0"><polygon points="0,24 48,0 48,48 0,48"/></object></objectgroup></tile>
 <tile id="56" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="57" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="58" type=""><objectgroup><object id="1" x="0" y="0"><polygon points="0,48 48,0 48,48"/></object></objectgroup></tile>
 <tile id="59" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="60" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="61" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="62" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="63" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="64" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="65" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="66" type=""><objectgroup><object id="1" x="0" y="0"><polygon points="0,48 48,24 48,48"/></object></objectgroup></tile>
 <tile id="67" type=""><objectgroup><object id="1" x="0" y="0"><polygon points="0,24 48,0 48,48 0,48"/></object></objectgroup></tile>
 <tile id="68" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="69" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="70" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="71" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="72" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="73" type=""><objectgroup><object id="1" x="0" y="0"><polygon points="0,48 48,24 48,48"/></object></objectgroup></tile>
 <tile id="74" type=""><objectgroup><object id="1" x="0" y="0"><polygon points="0,24 48,0 48,48 0,48"/></object></objectgroup></tile>
 <tile id="75" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="76" type=""><properties><property name="solid" type="bool" value="true"/></properties></tile>
</tileset>
