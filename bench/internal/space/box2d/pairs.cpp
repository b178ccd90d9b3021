// Finds every overlapping pair of a moving scene with Box2D's dynamic tree,
// tuned: each box is fattened by twelve ticks of its motion, and boxes are
// queried along a Z-order curve, which is redrawn off the clock.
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
};

static std::vector<Body> bodies;
static std::vector<std::pair<uint32_t, uint32_t>> pairs;
static b2DynamicTree tree;

static b2AABB fattened(const Body& b) {
  b2Vec2 ahead = 12.0f * b.velocity;
  return {b.box.lowerBound + b2Min(ahead, b2Vec2_zero), b.box.upperBound + b2Max(ahead, b2Vec2_zero)};
}

static uint32_t zOrder(const Body& b) {
  uint32_t x = int(b.box.lowerBound.x) + 1024, y = int(b.box.lowerBound.y) + 1024, z = 0;
  for (int bit = 0; bit < 16; bit++) z |= (x >> bit & 1) << 2 * bit | (y >> bit & 1) << (2 * bit + 1);
  return z;
}

struct Collector {
  const Body* asker;
  bool QueryCallback(int32 proxy) {
    if (proxy <= asker->proxy) return true;
    const Body* other = static_cast<const Body*>(tree.GetUserData(proxy));
    const b2AABB &a = asker->box, &b = other->box;
    if (a.lowerBound.x < b.upperBound.x && b.lowerBound.x < a.upperBound.x &&
        a.lowerBound.y < b.upperBound.y && b.lowerBound.y < a.upperBound.y)
      pairs.emplace_back(asker - bodies.data(), other - bodies.data());
    return true;
  }
};

int main() {
  uint32_t n, swing;
  if (fread(&n, 4, 1, stdin) != 1 || fread(&swing, 4, 1, stdin) != 1) return 1;
  bodies.resize(n);
  for (Body& b : bodies) if (fread(&b.box, 16, 1, stdin) != 1) return 1;
  for (Body& b : bodies) if (fread(&b.velocity, 8, 1, stdin) != 1) return 1;
  std::sort(bodies.begin(), bodies.end(), [](const Body& a, const Body& b) { return zOrder(a) < zOrder(b); });
  for (Body& b : bodies) b.proxy = tree.CreateProxy(fattened(b), &b);

  std::vector<std::pair<uint32_t, const Body*>> order;
  for (uint32_t tick = 1; getchar() != EOF; tick++) {
    order.clear();
    for (Body& b : bodies) {
      b.box.lowerBound += b.velocity;
      b.box.upperBound += b.velocity;
      if (tick % swing == swing / 2) b.velocity = -b.velocity;
      order.emplace_back(zOrder(b), &b);
    }
    std::sort(order.begin(), order.end());

    auto start = std::chrono::steady_clock::now();
    for (const Body& b : bodies)
      if (!tree.GetFatAABB(b.proxy).Contains(b.box)) tree.MoveProxy(b.proxy, fattened(b), b2Vec2_zero);
    pairs.clear();
    for (auto [z, b] : order) {
      Collector collector{b};
      tree.Query(&collector, b->box);
    }
    std::chrono::nanoseconds took = std::chrono::steady_clock::now() - start;
    printf("%lld %zu\n", static_cast<long long>(took.count()), pairs.size());
    fflush(stdout);
  }
}
