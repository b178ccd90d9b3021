// Finds the closest hit of each ray among still boxes with Box2D's dynamic tree.
// The boxes are not fattened beyond the library's own margin, and each hit clips
// the ray.
#include <box2d/box2d.h>

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <vector>

static b2DynamicTree tree;

struct Closest {
  bool hit = false;
  float RayCastCallback(const b2RayCastInput& ray, int32 proxy) {
    const b2AABB& box = *static_cast<const b2AABB*>(tree.GetUserData(proxy));
    if (box.Contains(b2AABB{ray.p1, ray.p1})) return hit = true, 0;
    b2RayCastOutput out;
    if (!box.RayCast(&out, ray)) return ray.maxFraction;
    return hit = true, out.fraction;
  }
};

template <class T> static bool receive(std::vector<T>& values) {
  uint32_t n;
  if (fread(&n, 4, 1, stdin) != 1) return false;
  values.resize(n);
  return fread(values.data(), sizeof(T), n, stdin) == n;
}

int main() {
  struct Ray { b2Vec2 origin, dir; };
  std::vector<b2AABB> boxes;
  std::vector<Ray> rays;
  float length;
  if (!receive(boxes) || !receive(rays) || fread(&length, 4, 1, stdin) != 1) return 1;
  for (b2AABB& box : boxes) tree.CreateProxy(box, &box);

  while (getchar() != EOF) {
    size_t hits = 0;
    auto start = std::chrono::steady_clock::now();
    for (const Ray& r : rays) {
      Closest closest;
      tree.RayCast(&closest, b2RayCastInput{r.origin, r.origin + length * r.dir, 1});
      hits += closest.hit;
    }
    std::chrono::nanoseconds took = std::chrono::steady_clock::now() - start;
    printf("%lld %zu\n", static_cast<long long>(took.count()), hits);
    fflush(stdout);
  }
}
