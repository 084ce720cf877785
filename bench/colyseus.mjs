// Plays a crowd through @colyseus/schema. Standard input is five 16-bit numbers for
// each person on each tick. It prints the best of three runs, so the JIT is warm.
import { readFileSync } from "node:fs";
import { Decoder, Encoder, schema, t } from "@colyseus/schema";

const size = Number(process.argv[2]);
const script = new Uint16Array(new Uint8Array(readFileSync(0)).buffer);
const ticks = script.length / (5 * size) - 1;
const offset = (tick, i) => (tick * size + i) * 5;

const Person = schema({ x: t.uint16(), y: t.uint16(), heading: t.uint16(), health: t.uint8(), state: t.uint8() }, "Person");
const Crowd = schema({ people: t.array(Person) }, "Crowd");
Encoder.BUFFER_SIZE = 1 << 20;

const matches = (p, k) =>
  p.x === script[k] && p.y === script[k + 1] && p.heading === script[k + 2] && p.health === script[k + 3] && p.state === script[k + 4];

function assign(p, k) {
  p.x = script[k];
  p.y = script[k + 1];
  p.heading = script[k + 2];
  p.health = script[k + 3];
  p.state = script[k + 4];
}

const changed = [[]];
for (let tick = 1; tick <= ticks; tick++) {
  changed.push([]);
  for (let i = 0; i < size; i++) {
    if ([0, 1, 2, 3, 4].some((f) => script[offset(tick, i) + f] !== script[offset(tick - 1, i) + f])) changed[tick].push(i);
  }
}

function run() {
  const server = new Crowd();
  const people = [];
  for (let i = 0; i < size; i++) {
    people.push(new Person());
    assign(people[i], offset(0, i));
    server.people.push(people[i]);
  }
  const encoder = new Encoder(server);
  const client = new Crowd();
  const decoder = new Decoder(client);
  decoder.decode(encoder.encodeAll());
  encoder.discardChanges();

  let bytes = 0, encoding = 0, decoding = 0;
  for (let tick = 1; tick <= ticks; tick++) {
    const start = performance.now();
    for (const i of changed[tick]) assign(people[i], offset(tick, i));
    const patch = encoder.encode();
    encoder.discardChanges();
    const encoded = performance.now();
    decoder.decode(patch);
    decoding += performance.now() - encoded;
    encoding += encoded - start;
    bytes += patch.length;
    for (let i = 0; i < size; i++) {
      if (!matches(client.people[i], offset(tick, i))) throw new Error(`person ${i} is wrong on tick ${tick}`);
    }
  }
  return { bytes: bytes / ticks, encode_us: (encoding * 1000) / ticks, decode_us: (decoding * 1000) / ticks };
}

const runs = [run(), run(), run()];
const best = (key) => Math.min(...runs.map((r) => r[key]));
console.log(JSON.stringify({ bytes: best("bytes"), encode_us: best("encode_us"), decode_us: best("decode_us") }));
