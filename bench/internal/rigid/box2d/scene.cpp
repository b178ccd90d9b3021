// Plays a scene of package rigid on Box2D 2.4.1, with the iterations that its manual advises.
#include <box2d/box2d.h>

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

struct Body {
	b2Vec2 at, velocity, size;
	float radius, wall, density;
	uint32_t asleep;
};

struct Hinge {
	int32_t a, b;
	b2Vec2 at;
	float speed, torque;
};

template <class T> T next() {
	T value;
	if (fread(&value, sizeof value, 1, stdin) != 1) exit(1);
	return value;
}

b2Body *add(b2World &world, const Body &from) {
	b2BodyDef def;
	def.type = from.density > 0 ? b2_dynamicBody : b2_staticBody;
	def.position = from.at;
	def.linearVelocity = from.velocity;
	def.awake = !from.asleep;
	b2Body *body = world.CreateBody(&def);

	b2FixtureDef fixture;
	fixture.density = from.density;
	fixture.friction = 0.6f;
	auto attach = [&](const b2Shape &shape) {
		fixture.shape = &shape;
		body->CreateFixture(&fixture);
	};
	auto box = [&](float halfX, float halfY, b2Vec2 offset) {
		b2PolygonShape shape;
		shape.SetAsBox(halfX, halfY, offset, 0);
		attach(shape);
	};
	b2Vec2 half = 0.5f * from.size;
	if (from.radius > 0) {
		b2CircleShape circle;
		circle.m_radius = from.radius;
		fixture.filter.categoryBits = 2;
		fixture.filter.maskBits = 0xfffd;
		attach(circle);
	} else if (from.wall > 0) {
		for (float side : {half.x, -half.x}) {
			box(from.wall / 2, half.y, {side, 0});
			box(half.x, from.wall / 2, {0, side});
		}
	} else if (half.y == 0) {
		b2EdgeShape edge;
		edge.SetTwoSided(-half, half);
		attach(edge);
	} else {
		box(half.x, half.y, {0, 0});
	}
	return body;
}

int main() {
	b2World world({0, next<float>()});
	world.SetAllowSleeping(next<bool>());
	int steps = next<int32_t>();
	std::vector<b2Body *> bodies(next<int32_t>());
	int hinges = next<int32_t>();
	for (b2Body *&body : bodies) body = add(world, next<Body>());

	b2BodyDef fixed;
	b2Body *ground = world.CreateBody(&fixed);
	for (int i = 0; i < hinges; i++) {
		Hinge hinge = next<Hinge>();
		b2RevoluteJointDef def;
		def.Initialize(hinge.b < 0 ? ground : bodies[hinge.b], bodies[hinge.a], hinge.at);
		def.enableMotor = hinge.torque > 0;
		def.motorSpeed = hinge.speed;
		def.maxMotorTorque = hinge.torque;
		world.CreateJoint(&def);
	}

	auto step = [&] { world.Step(1.0f / 60, 8, 3); };
	step();
	while (getchar() != EOF) {
		auto start = std::chrono::steady_clock::now();
		for (int i = 0; i < steps; i++) step();
		std::chrono::duration<double, std::nano> took = std::chrono::steady_clock::now() - start;
		printf("%.0f %d\n", took.count(), world.GetBodyCount() - 1);
		fflush(stdout);
	}
}
