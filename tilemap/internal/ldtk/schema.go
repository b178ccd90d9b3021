package ldtk

import "encoding/json"

// These types are the parts of LDtk's JSON that a game needs, from version 0.8 on.

type projectJSON struct {
	JSONVersion string      `json:"jsonVersion"`
	Defs        definitions `json:"defs"`
	worldJSON               // unless there are several
	Worlds      []worldJSON `json:"worlds"`
}

type worldJSON struct {
	Identifier string      `json:"identifier"`
	Layout     string      `json:"worldLayout"`
	Levels     []levelJSON `json:"levels"`
}

type definitions struct {
	Layers   []layerDef   `json:"layers"`
	Entities []entityDef  `json:"entities"`
	Tilesets []tilesetDef `json:"tilesets"`
}

type layerDef struct {
	UID             int          `json:"uid"`
	Identifier      string       `json:"identifier"`
	Values          []valueDef   `json:"intGridValues"`
	Groups          []valueGroup `json:"intGridValuesGroups"`
	ParallaxX       float32      `json:"parallaxFactorX"`
	ParallaxY       float32      `json:"parallaxFactorY"`
	ParallaxScaling bool         `json:"parallaxScaling"`
	TilePivotX      float32      `json:"tilePivotX"`
	TilePivotY      float32      `json:"tilePivotY"`
}

type valueDef struct {
	Value      int    `json:"value"` // before 1.0, its place in the list
	Identifier string `json:"identifier"`
	Color      string `json:"color"`
	Group      int    `json:"groupUid"`
}

type valueGroup struct {
	UID        int    `json:"uid"`
	Identifier string `json:"identifier"`
}

type entityDef struct {
	UID        int    `json:"uid"`
	Width      int    `json:"width"`
	Height     int    `json:"height"`
	RenderMode string `json:"tileRenderMode"`
	Borders    [4]int `json:"nineSliceBorders"` // clockwise from the top
}

type tilesetDef struct {
	UID        int    `json:"uid"`
	Identifier string `json:"identifier"`
	Path       string `json:"relPath"` // empty for the editor's own icons
	Width      int    `json:"pxWid"`
	Height     int    `json:"pxHei"`
	TileSize   int    `json:"tileGridSize"`
	Spacing    int    `json:"spacing"`
	Padding    int    `json:"padding"`
	Tags       []struct {
		Name  string `json:"enumValueId"`
		Tiles []int  `json:"tileIds"`
	} `json:"enumTags"`
	Data []struct {
		Tile int    `json:"tileId"`
		Text string `json:"data"`
	} `json:"customData"`
}

type levelJSON struct {
	Identifier string      `json:"identifier"`
	IID        string      `json:"iid"`
	X          int         `json:"worldX"`
	Y          int         `json:"worldY"`
	Depth      int         `json:"worldDepth"`
	Width      int         `json:"pxWid"`
	Height     int         `json:"pxHei"`
	Color      string      `json:"__bgColor"`
	Picture    string      `json:"bgRelPath"`
	Fit        string      `json:"bgPos"`
	PivotX     float32     `json:"bgPivotX"`
	PivotY     float32     `json:"bgPivotY"`
	Placing    *placing    `json:"__bgPos"`
	File       string      `json:"externalRelPath"`
	Fields     []fieldJSON `json:"fieldInstances"`
	Layers     []layerJSON `json:"layerInstances"` // from the front to the back
}

type placing struct {
	Corner [2]float32 `json:"topLeftPx"`
	Scale  [2]float32 `json:"scale"`
	Crop   [4]float32 `json:"cropRect"`
}

type layerJSON struct {
	Identifier string       `json:"__identifier"`
	Type       string       `json:"__type"`
	Def        int          `json:"layerDefUid"`
	Columns    int          `json:"__cWid"`
	Rows       int          `json:"__cHei"`
	GridSize   int          `json:"__gridSize"`
	Opacity    *float32     `json:"__opacity"`
	Visible    *bool        `json:"visible"`
	OffsetX    float32      `json:"__pxTotalOffsetX"`
	OffsetY    float32      `json:"__pxTotalOffsetY"`
	Tileset    *int         `json:"__tilesetDefUid"`
	Values     []int32      `json:"intGridCsv"`
	AutoTiles  []tileJSON   `json:"autoLayerTiles"`
	Tiles      []tileJSON   `json:"gridTiles"`
	Entities   []entityJSON `json:"entityInstances"`
}

// The types of layer that hold more than tiles.
const (
	intGridLayer = "IntGrid"
	entityLayer  = "Entities"
)

type tileJSON struct {
	At    [2]int32 `json:"px"`
	Src   [2]int32 `json:"src"`
	Flips uint8    `json:"f"`
	Alpha opacity  `json:"a"`
}

// opacity is held as its complement, so that one that is absent is whole.
type opacity struct{ lacking float32 }

func (o *opacity) UnmarshalJSON(text []byte) error {
	if string(text) == "1" {
		return nil
	}
	share := float32(1)
	err := json.Unmarshal(text, &share)
	o.lacking = 1 - min(max(share, 0), 1)
	return err
}

type entityJSON struct {
	Identifier string      `json:"__identifier"`
	IID        string      `json:"iid"`
	Def        int         `json:"defUid"`
	At         [2]float32  `json:"px"` // of its pivot
	Pivot      [2]float32  `json:"__pivot"`
	Width      int         `json:"width"`
	Height     int         `json:"height"`
	Tags       []string    `json:"__tags"`
	Tile       *tileRect   `json:"__tile"`
	Fields     []fieldJSON `json:"fieldInstances"`
}

type tileRect struct {
	Tileset int    `json:"tilesetUid"`
	X       int    `json:"x"`
	Y       int    `json:"y"`
	W       int    `json:"w"`
	H       int    `json:"h"`
	Old     [4]int `json:"srcRect"` // the same, before 1.0
}

type fieldJSON struct {
	Identifier string          `json:"__identifier"`
	Type       string          `json:"__type"`
	Value      json.RawMessage `json:"__value"`
}
