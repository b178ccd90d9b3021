<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="night-props" tilewidth="260" tileheight="460" tilecount="7" columns="0">
 <tile id="0" type=""><image width="260" height="290" source="../art/night/oak.png"/></tile>
 <tile id="1" type=""><image width="260" height="290" source="../art/night/cherry.png"/></tile>
 <tile id="2" type=""><image width="160" height="280" source="../art/night/fir.png"/></tile>
 <tile id="3" type=""><image width="140" height="64" source="../art/night/bush.png"/></tile>
 <tile id="4" type=""><image width="80" height="44" source="../art/night/rock.png"/></tile>
 <tile id="5" type=""><image width="56" height="40" source="../art/night/flowers.png"/></tile>
 <tile id="6" type=""><image width="56" height="40" source="../art/night/tuft.png"/></tile>
</tileset>
