// Lets the game run the WebAssembly that it makes of its Lua. Each such module shares Go's
// memory, and has one function, which goes in a table.
globalThis.Go = class extends globalThis.Go {
	#memory;

	constructor() {
		super();
		const table = new WebAssembly.Table({ element: "anyfunc", initial: 1 });
		const free = [];
		const instantiate = (bytes) =>
			new WebAssembly.Instance(new WebAssembly.Module(bytes), { go: { table, memory: this.#memory } }).exports.run;

		// Go enters by a function in WebAssembly, so that no JavaScript lies between.
		const i32 = 0x7f, i64 = 0x7e, get = 0x20, zero = [0x42, 0];
		const sized = (...bytes) => [bytes.length, ...bytes];
		const name = (text) => sized(...new TextEncoder().encode(text));
		const run = instantiate(new Uint8Array([
			0, 0x61, 0x73, 0x6d, 1, 0, 0, 0,
			1, ...sized(2, 0x60, ...sized(i64, i64, i64, i64, i64, i32), 1, i32, 0x60, ...sized(i64, i32, i32), 1, i32), // types
			2, ...sized(1, ...name("go"), ...name("table"), 1, 0x70, 0, 0), // imports
			3, ...sized(1, 1), // functions
			7, ...sized(1, ...name("run"), 0, 0), // exports
			// run(context, entry, index) = table[index](context, 0, 0, 0, 0, entry)
			10, ...sized(1, ...sized(0, get, 0, ...zero, ...zero, ...zero, ...zero, get, 1, get, 2, 0x11, 0, 0, 0x0b)),
		]));

		this.importObject.jit = {
			run,
			// Returns the module's index in the table, or 0 if the browser refuses it.
			add: (start, size) => {
				try {
					const code = instantiate(new Uint8Array(this.#memory.buffer, start >>> 0, size));
					const index = free.pop() ?? table.grow(1);
					table.set(index, code);
					return index;
				} catch {
					return 0;
				}
			},
			remove: (index) => {
				table.set(index, null);
				free.push(index);
			},
		};
	}

	run(instance) {
		this.#memory = instance.exports.mem;
		return super.run(instance);
	}
};
