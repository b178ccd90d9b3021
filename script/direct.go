package script

import "github.com/shoal/shoal/script/internal/bind"

// A function that ticks call often is wrapped by one of these, which is named for how many
// parameters and results it has. It is then called without reflection, and allocates nothing.

func in0out0(fn func()) bind.Direct {
	return bind.Direct{Go: fn, Call: func(bind.Slots) { fn() }}
}

func in0out1[R any](fn func() R) bind.Direct {
	return bind.Direct{Go: fn, Call: func(s bind.Slots) {
		*slot[R](s, 0) = fn()
	}}
}

func in0out2[R, S any](fn func() (R, S)) bind.Direct {
	return bind.Direct{Go: fn, Call: func(s bind.Slots) {
		*slot[R](s, 0), *slot[S](s, 1) = fn()
	}}
}

func in0out4[R, S, T, U any](fn func() (R, S, T, U)) bind.Direct {
	return bind.Direct{Go: fn, Call: func(s bind.Slots) {
		*slot[R](s, 0), *slot[S](s, 1), *slot[T](s, 2), *slot[U](s, 3) = fn()
	}}
}

func in1out0[A any](fn func(A)) bind.Direct {
	return bind.Direct{Go: fn, Call: func(s bind.Slots) {
		fn(*slot[A](s, 0))
	}}
}

func in1out1[A, R any](fn func(A) R) bind.Direct {
	return bind.Direct{Go: fn, Call: func(s bind.Slots) {
		*slot[R](s, 1) = fn(*slot[A](s, 0))
	}}
}

func in1out2[A, R, S any](fn func(A) (R, S)) bind.Direct {
	return bind.Direct{Go: fn, Call: func(s bind.Slots) {
		*slot[R](s, 1), *slot[S](s, 2) = fn(*slot[A](s, 0))
	}}
}

func in1out4[A, R, S, T, U any](fn func(A) (R, S, T, U)) bind.Direct {
	return bind.Direct{Go: fn, Call: func(s bind.Slots) {
		*slot[R](s, 1), *slot[S](s, 2), *slot[T](s, 3), *slot[U](s, 4) = fn(*slot[A](s, 0))
	}}
}

func in2out0[A, B any](fn func(A, B)) bind.Direct {
	return bind.Direct{Go: fn, Call: func(s bind.Slots) {
		fn(*slot[A](s, 0), *slot[B](s, 1))
	}}
}

func in2out1[A, B, R any](fn func(A, B) R) bind.Direct {
	return bind.Direct{Go: fn, Call: func(s bind.Slots) {
		*slot[R](s, 2) = fn(*slot[A](s, 0), *slot[B](s, 1))
	}}
}

func in2out2[A, B, R, S any](fn func(A, B) (R, S)) bind.Direct {
	return bind.Direct{Go: fn, Call: func(s bind.Slots) {
		*slot[R](s, 2), *slot[S](s, 3) = fn(*slot[A](s, 0), *slot[B](s, 1))
	}}
}

func in2out3[A, B, R, S, T any](fn func(A, B) (R, S, T)) bind.Direct {
	return bind.Direct{Go: fn, Call: func(s bind.Slots) {
		*slot[R](s, 2), *slot[S](s, 3), *slot[T](s, 4) = fn(*slot[A](s, 0), *slot[B](s, 1))
	}}
}

func in2out4[A, B, R, S, T, U any](fn func(A, B) (R, S, T, U)) bind.Direct {
	return bind.Direct{Go: fn, Call: func(s bind.Slots) {
		*slot[R](s, 2), *slot[S](s, 3), *slot[T](s, 4), *slot[U](s, 5) = fn(*slot[A](s, 0), *slot[B](s, 1))
	}}
}

func in3out0[A, B, C any](fn func(A, B, C)) bind.Direct {
	return bind.Direct{Go: fn, Call: func(s bind.Slots) {
		fn(*slot[A](s, 0), *slot[B](s, 1), *slot[C](s, 2))
	}}
}

func in3out1[A, B, C, R any](fn func(A, B, C) R) bind.Direct {
	return bind.Direct{Go: fn, Call: func(s bind.Slots) {
		*slot[R](s, 3) = fn(*slot[A](s, 0), *slot[B](s, 1), *slot[C](s, 2))
	}}
}

func in3out2[A, B, C, R, S any](fn func(A, B, C) (R, S)) bind.Direct {
	return bind.Direct{Go: fn, Call: func(s bind.Slots) {
		*slot[R](s, 3), *slot[S](s, 4) = fn(*slot[A](s, 0), *slot[B](s, 1), *slot[C](s, 2))
	}}
}

func in3out3[A, B, C, R, S, T any](fn func(A, B, C) (R, S, T)) bind.Direct {
	return bind.Direct{Go: fn, Call: func(s bind.Slots) {
		*slot[R](s, 3), *slot[S](s, 4), *slot[T](s, 5) = fn(*slot[A](s, 0), *slot[B](s, 1), *slot[C](s, 2))
	}}
}

func in3out4[A, B, C, R, S, T, U any](fn func(A, B, C) (R, S, T, U)) bind.Direct {
	return bind.Direct{Go: fn, Call: func(s bind.Slots) {
		*slot[R](s, 3), *slot[S](s, 4), *slot[T](s, 5), *slot[U](s, 6) = fn(*slot[A](s, 0), *slot[B](s, 1), *slot[C](s, 2))
	}}
}

func in4out0[A, B, C, D any](fn func(A, B, C, D)) bind.Direct {
	return bind.Direct{Go: fn, Call: func(s bind.Slots) {
		fn(*slot[A](s, 0), *slot[B](s, 1), *slot[C](s, 2), *slot[D](s, 3))
	}}
}

func in4out1[A, B, C, D, R any](fn func(A, B, C, D) R) bind.Direct {
	return bind.Direct{Go: fn, Call: func(s bind.Slots) {
		*slot[R](s, 4) = fn(*slot[A](s, 0), *slot[B](s, 1), *slot[C](s, 2), *slot[D](s, 3))
	}}
}

func in4out2[A, B, C, D, R, S any](fn func(A, B, C, D) (R, S)) bind.Direct {
	return bind.Direct{Go: fn, Call: func(s bind.Slots) {
		*slot[R](s, 4), *slot[S](s, 5) = fn(*slot[A](s, 0), *slot[B](s, 1), *slot[C](s, 2), *slot[D](s, 3))
	}}
}

func in4out3[A, B, C, D, R, S, T any](fn func(A, B, C, D) (R, S, T)) bind.Direct {
	return bind.Direct{Go: fn, Call: func(s bind.Slots) {
		*slot[R](s, 4), *slot[S](s, 5), *slot[T](s, 6) = fn(*slot[A](s, 0), *slot[B](s, 1), *slot[C](s, 2), *slot[D](s, 3))
	}}
}

func in5out0[A, B, C, D, E any](fn func(A, B, C, D, E)) bind.Direct {
	return bind.Direct{Go: fn, Call: func(s bind.Slots) {
		fn(*slot[A](s, 0), *slot[B](s, 1), *slot[C](s, 2), *slot[D](s, 3), *slot[E](s, 4))
	}}
}

func in5out1[A, B, C, D, E, R any](fn func(A, B, C, D, E) R) bind.Direct {
	return bind.Direct{Go: fn, Call: func(s bind.Slots) {
		*slot[R](s, 5) = fn(*slot[A](s, 0), *slot[B](s, 1), *slot[C](s, 2), *slot[D](s, 3), *slot[E](s, 4))
	}}
}

func in6out0[A, B, C, D, E, F any](fn func(A, B, C, D, E, F)) bind.Direct {
	return bind.Direct{Go: fn, Call: func(s bind.Slots) {
		fn(*slot[A](s, 0), *slot[B](s, 1), *slot[C](s, 2), *slot[D](s, 3), *slot[E](s, 4), *slot[F](s, 5))
	}}
}

func in6out1[A, B, C, D, E, F, R any](fn func(A, B, C, D, E, F) R) bind.Direct {
	return bind.Direct{Go: fn, Call: func(s bind.Slots) {
		*slot[R](s, 6) = fn(*slot[A](s, 0), *slot[B](s, 1), *slot[C](s, 2), *slot[D](s, 3), *slot[E](s, 4), *slot[F](s, 5))
	}}
}

func in6out3[A, B, C, D, E, F, R, S, T any](fn func(A, B, C, D, E, F) (R, S, T)) bind.Direct {
	return bind.Direct{Go: fn, Call: func(s bind.Slots) {
		*slot[R](s, 6), *slot[S](s, 7), *slot[T](s, 8) = fn(*slot[A](s, 0), *slot[B](s, 1), *slot[C](s, 2), *slot[D](s, 3), *slot[E](s, 4), *slot[F](s, 5))
	}}
}

// slot is safe because a bind.Direct has a slot of each of its types, in order.
func slot[T any](s bind.Slots, i int) *T { return (*T)(s[i]) }
