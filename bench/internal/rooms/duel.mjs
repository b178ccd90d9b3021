// duel.lua for Colyseus, with its default transport. It prints its address as Shoal's server does.
import { Room, Server } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";

const width = 960, height = 540, step = 1 / 60;

const Mover = schema({ x: t.float32(), y: t.float32(), vx: t.float32(), vy: t.float32() }, "Mover");
const State = schema({ ball: Mover, paddles: t.map(Mover), left: t.uint16(), right: t.uint16() }, "State");

class Duel extends Room {
  maxClients = 2;
  patchRate = 50;
  state = new State({ ball: new Mover({ x: width / 2, y: height / 2, vx: 300, vy: 170 }), left: 0, right: 0 });
  moves = new Map();

  onCreate() {
    this.onMessage(0, (client, move) => this.moves.set(client.sessionId, Math.sign(move)));
    this.setTimestep(() => this.tick(), 1000 / 60);
  }

  onJoin(client) {
    const x = this.state.paddles.size === 0 ? 40 : width - 40;
    this.state.paddles.set(client.sessionId, new Mover({ x, y: height / 2, vx: 0, vy: 0 }));
  }

  tick() {
    const { ball, paddles } = this.state;
    if (ball.y < 0 && ball.vy < 0 || ball.y > height && ball.vy > 0) ball.vy = -ball.vy;
    paddles.forEach((paddle, id) => {
      let y = this.moves.get(id) ?? 0;
      if (y < 0 && paddle.y < 0 || y > 0 && paddle.y > height) y = 0;
      paddle.vy = 300 * y;
      if (Math.abs(ball.x - paddle.x) < 12 && Math.abs(ball.y - paddle.y) < 50) ball.vx = paddle.x < width / 2 ? 300 : -300;
      paddle.y += paddle.vy * step;
    });
    if (ball.x < 0 || ball.x > width) {
      this.state[ball.x < 0 ? "right" : "left"]++;
      ball.x = width / 2;
      ball.y = 100 + Math.floor(Math.random() * (height - 199));
    }
    ball.x += ball.vx * step;
    ball.y += ball.vy * step;
  }
}

const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false });
server.define("duel", Duel);
await server.listen(0, "127.0.0.1");
console.error(JSON.stringify({ msg: "serving", address: `ws://127.0.0.1:${transport.server.address().port}` }));
