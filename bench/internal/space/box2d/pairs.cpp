// Finds every overlapping pair of a moving scene with Box2D's dynamic tree,
// tuned: each box is fattened by 8 to 16 ticks of its motion, pairs of fat boxes
// are kept from tick to tick, and boxes that left their fat ones are queried
// along a Z-order curve.
#include <box2d/box2d.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <vector>

struct Body {
  b2AABB box;
  b2Vec2 velocity;
  int32 proxy;
  bool moved;
};

static std::vector<Body> bodies;
static std::vector<std::pair<uint32_t, uint32_t>> candidates, pairs;
static b2DynamicTree tree;

static b2AABB fattened(const Body& b) {
  b2Vec2 ahead = float(8 + (&b - bodies.data()) % 9) * b.velocity;
  return {b.box.lowerBound + b2Min(ahead, b2Vec2_zero), b.box.upperBound + b2Max(ahead, b2Vec2_zero)};
}

static uint32_t zOrder(const Body& b) {
  uint32_t x = int(b.box.lowerBound.x) + 1024, y = int(b.box.lowerBound.y) + 1024, z = 0;
  for (int bit = 0; bit < 16; bit++) z |= (x >> bit & 1) << 2 * bit | (y >> bit & 1) << (2 * bit + 1);
  return z;
}

static bool overlap(const b2AABB& a, const b2AABB& b) {
  return (a.lowerBound.x < b.upperBound.x) & (b.lowerBound.x < a.upperBound.x) &
         (a.lowerBound.y < b.upperBound.y) & (b.lowerBound.y < a.upperBound.y);
}

struct Collector {
  const Body* asker;
  bool QueryCallback(int32 proxy) {
    const Body* other = static_cast<const Body*>(tree.GetUserData(proxy));
    if (!other->moved || other > asker) candidates.emplace_back(asker - bodies.data(), other - bodies.data());
    return true;
  }
};

static void findPairs(bool first) {
  for (Body& b : bodies) {
    b.moved = first || !tree.GetFatAABB(b.proxy).Contains(b.box);
    if (b.moved) tree.MoveProxy(b.proxy, fattened(b), b2Vec2_zero);
  }
  auto stale = [](auto p) { return bodies[p.first].moved || bodies[p.second].moved; };
  candidates.erase(std::remove_if(candidates.begin(), candidates.end(), stale), candidates.end());
  for (const Body& b : bodies) {
    Collector collector{&b};
    if (b.moved) tree.Query(&collector, tree.GetFatAABB(b.proxy));
  }
  pairs.clear();
  for (auto p : candidates)
    if (overlap(bodies[p.first].box, bodies[p.second].box)) pairs.push_back(p);
}

int main() {
  uint32_t n, swing;
  if (fread(&n, 4, 1, stdin) != 1 || fread(&swing, 4, 1, stdin) != 1) return 1;
  bodies.resize(n);
  for (Body& b : bodies) if (fread(&b.box, 16, 1, stdin) != 1) return 1;
  for (Body& b : bodies) if (fread(&b.velocity, 8, 1, stdin) != 1) return 1;
  std::sort(bodies.begin(), bodies.end(), [](const Body& a, const Body& b) { return zOrder(a) < zOrder(b); });
  for (Body& b : bodies) b.proxy = tree.CreateProxy(fattened(b), &b);

  for (uint32_t tick = 1; getchar() != EOF; tick++) {
    for (Body& b : bodies) {
      b.box.lowerBound += b.velocity;
      b.box.upperBound += b.velocity;
      if (tick % swing == swing / 2) b.velocity = -b.velocity;
    }
    auto start = std::chrono::steady_clock::now();
    findPairs(tick == 1);
    std::chrono::nanoseconds took = std::chrono::steady_clock::now() - start;
    printf("%lld %zu\n", static_cast<long long>(took.count()), pairs.size());
    fflush(stdout);
  }
}
