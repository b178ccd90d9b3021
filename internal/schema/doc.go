// Package schema describes a Go type once, for everything that handles values whose
// type is known only at run time: hashes, snapshots, saves, the network, commands,
// field paths, Lua and the inspector. Start at [Of].
//
//   - What a type is made of: [Type], [Field], [Type.Member] and [Type.Inspect].
//   - What it is called in a file: [Type.StableName] and [Type.QualifiedName].
//   - Moving values: [Type.Copy] is shallow, and a [Cloner] is deep.
//   - Their defaults: [Type.FillDefaults], [Type.Edit] and [Type.FillMissing].
//   - Hashing them: [Hasher].
//   - Finding the entities, assets or strings in them: [Visitor].
//   - Numbers: [Type.LoadBits], [SetNumber] and [FormatScalar].
//
// This is the only package that reads the engine's struct tags:
//
//	name:"Old"       the field's stable name, in place of its Go name
//	ecs:"-"          not state: never hashed, saved or sent, and copied shallowly
//	ecs:"read"       and others: options of a query's or a bundle's field
//	net:"-"          state that is not sent over the network
//	default:"160"    what a new value has there: see defaults.go
//	lua:"T"          the field's type in the Lua annotations
//	schema:"entity"  on a struct's only field, a uint64: the struct is an entity's handle
//
// An integer type with a method IsAssetID() refers to an asset.
//
// Every function that takes a pointer needs it to address that many values of that
// Type, in memory that the collector sees as that type: from [Type.Alloc] or from Go.
// That is what makes this package's use of unsafe sound.
package schema
