// The ECS rows on EnTT. Each turn reads a job's number, a count and one more byte,
// and prints the nanoseconds of the job and how many entities it handled.
#include <entt/entity/registry.hpp>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <map>
#include <random>
#include <vector>

struct Position { double x, y; };
struct Velocity { double x, y; };

// The numbers are those of work.peer in rows.go.
enum Job { Group = 1, View, Get, Spawn, Despawn, AddRemove, SpawnAll, DespawnAll, AddRemoveAll };

template <class F> double timed(int times, F work) {
	auto start = std::chrono::steady_clock::now();
	for (int i = 0; i < times; i++) {
		work();
		asm volatile("" ::: "memory");
	}
	return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count() / times;
}

// A scene lasts from turn to turn, so that its memory is warm, as Shoal's is.
struct Scene {
	entt::registry world;
	std::vector<entt::entity> ids;

	void fill(bool moving) {
		world.create(ids.begin(), ids.end());
		world.insert<Position>(ids.begin(), ids.end(), Position{1, 1});
		if (moving) world.insert<Velocity>(ids.begin(), ids.end(), Velocity{1, 1});
	}
};

static void report(double nanoseconds, size_t count) {
	std::printf("%.0f %zu\n", nanoseconds, count);
	std::fflush(stdout);
}

static void run(Job job, Scene &s, int n) {
	auto &world = s.world;
	auto &positions = world.storage<Position>();
	auto &velocities = world.storage<Velocity>();
	if (s.ids.empty()) {
		s.ids.resize(n);
		s.fill(job != AddRemove && job != AddRemoveAll);
		if (job == Get) std::shuffle(s.ids.begin(), s.ids.end(), std::mt19937(1));
	}
	auto move = [](Position &p, const Velocity &v) { p.x += v.x, p.y += v.y; };
	auto clear = [&] { world.destroy(s.ids.begin(), s.ids.end()); };
	double took = 0, sum = 0;
	size_t count = 0;
	switch (job) {
	case Group:
		took = timed(16, [&] { world.group<Position, Velocity>().each(move); });
		return report(took, world.group<Position, Velocity>().size());
	case View:
		took = timed(16, [&] { world.view<Position, const Velocity>().each(move); });
		return report(took, velocities.size());
	case Get:
		took = timed(16, [&] {
			double total = 0;
			for (auto e : s.ids) total += positions.get(e).x;
			sum += total;
		});
		return report(took, size_t(sum / 16));
	case Spawn:
		clear();
		took = timed(1, [&] {
			for (int i = 0; i < n; i++) {
				auto e = s.ids[i] = world.create();
				positions.emplace(e, double(i), 1.0);
				velocities.emplace(e, 1.0, 1.0);
			}
		});
		return report(took, velocities.size());
	case SpawnAll:
		clear();
		took = timed(1, [&] { s.fill(true); });
		return report(took, velocities.size());
	case Despawn:
	case DespawnAll:
		took = timed(1, [&] {
			if (job == DespawnAll) return clear();
			for (auto e : s.ids) world.destroy(e);
		});
		count = n - positions.size();
		s.fill(true);
		return report(took, count);
	case AddRemove:
		took = timed(1, [&] {
			for (auto e : s.ids) velocities.emplace(e, 1.0, 1.0);
			count = velocities.size();
			for (auto e : s.ids) velocities.remove(e);
		});
		return report(took, count - velocities.size());
	case AddRemoveAll:
		took = timed(16, [&] {
			velocities.insert(s.ids.begin(), s.ids.end(), Velocity{1, 1});
			count = velocities.size();
			velocities.clear();
		});
		return report(took, count - velocities.size());
	}
}

int main() {
	std::map<int32_t, Scene> scenes;
	int32_t request[2];
	while (std::fread(request, sizeof request, 1, stdin) == 1 && std::getchar() != EOF) {
		run(Job(request[0]), scenes[request[0]], request[1]);
	}
}
