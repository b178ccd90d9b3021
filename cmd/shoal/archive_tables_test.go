package main

import (
	"encoding/json"
	"fmt"
)

// tableOfOldDump turns the records in which a dump once showed a Lua table into today's form.
// Any other value stays as it is.
func tableOfOldDump(value any) any {
	records, _ := value.(map[string]any)
	_, hasList := records["List"]
	if _, hasFields := records["Fields"]; !hasList || !hasFields {
		return value
	}
	list, _ := records["List"].([]any)
	fields, _ := records["Fields"].([]any)
	var items []any
	entries := map[string]any{}
	for i, record := range list {
		item := valueOfOldDump(record)
		items = append(items, item)
		if item != nil {
			entries[fmt.Sprintf("[%d]", i+1)] = item
		}
	}
	if len(fields) == 0 && len(items) > 0 {
		return items
	}
	for _, field := range fields {
		key := field.(map[string]any)["Key"]
		name := fmt.Sprint(valueOfOldDump(key))
		if key.(map[string]any)["Kind"] != json.Number("2") {
			name = "[" + name + "]"
		}
		entries[name] = valueOfOldDump(field.(map[string]any)["Value"])
	}
	return entries
}

func valueOfOldDump(value any) any {
	record := value.(map[string]any)
	byKind := map[any]any{
		json.Number("1"): record["Number"], json.Number("2"): record["Text"], json.Number("3"): record["Number"] != json.Number("0"),
		json.Number("4"): record["Entity"], json.Number("5"): tableOfOldDump(record["Table"]),
	}
	return byKind[record["Kind"]]
}
