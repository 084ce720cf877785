// Stands a pyramid of boxes in Rapier, at its default settings, for as many seconds as the argument
// says. It prints the median times in microseconds, and how far the boxes have moved in metres.
import RAPIER from "@dimforge/rapier2d-deterministic-compat";

await RAPIER.init();
const seconds = Number(process.argv[2]);
const rows = 20;
const friction = 0.6;

const world = new RAPIER.World({ x: 0, y: -10 });
world.createCollider(RAPIER.ColliderDesc.cuboid(200, 1).setTranslation(0, -1).setFriction(friction));
const boxes = [];
for (let row = 0; row < rows; row++) {
  for (let i = 0; i < rows - row; i++) {
    const x = i - (rows - row - 1) / 2;
    const y = row + 0.5;
    const body = world.createRigidBody(RAPIER.RigidBodyDesc.dynamic().setTranslation(x, y).setCanSleep(false));
    world.createCollider(RAPIER.ColliderDesc.cuboid(0.5, 0.5).setFriction(friction).setMass(1), body);
    boxes.push({ body, x, y });
  }
}

function time(times, work) {
  const start = performance.now();
  const result = work();
  times.push((performance.now() - start) * 1000);
  return result;
}

const steps = [];
const saves = [];
const restores = [];
for (let second = 0; second < seconds; second++) {
  for (let tick = 0; tick < 60; tick++) time(steps, () => world.step());
  const snapshot = time(saves, () => world.takeSnapshot());
  time(restores, () => RAPIER.World.restoreSnapshot(snapshot)).free();
}

const median = (times) => times.sort((a, b) => a - b)[times.length >> 1];
const furthest = (distance) => Math.max(...boxes.map(distance));
console.log(
  JSON.stringify({
    Step: median(steps),
    Save: median(saves),
    Restore: median(restores),
    Sink: furthest(({ body, y }) => y - body.translation().y),
    Creep: furthest(({ body, x }) => Math.abs(body.translation().x - x)),
  }),
);
