// Who is where at a time. A stream's movers set out along its track one turn apart, from turn
// `delay`; each of them stands for `weight` ants. A track holds indexes into `motion.rooms`.
const ants = motion.kind === "ants";

// Ants are numbered from 1 in the order in which they set out, unless their stream has a name.
function nameOf(stream, rank) {
  if (stream.name !== null) return stream.name;
  const index = motion.streams.indexOf(stream);
  const upTo = (other, at) => Math.min(other.count, rank + (at <= index));
  return String(motion.streams.reduce((sum, other, at) => sum + upTo(other, at), 0));
}

// A mover's place, and the room that it is nearest to.
function moverAt(stream, rank, time) {
  const { track, delay } = stream;
  const along = Math.max(0, Math.min(time - delay - rank, track.length - 1));
  const [from, to] = [Math.floor(along), Math.ceil(along)].map((at) => motion.rooms[track[at]]);
  const [x, y] = [0, 1].map((axis) => from[axis] + (to[axis] - from[axis]) * (along % 1));
  const isResting = from === to;
  return { stream, rank, x, y, along, isResting, room: track[Math.round(along)] };
}

// Each mover that can be seen. An ant in the start or the end room cannot.
function* moversAt(time) {
  for (const stream of motion.streams) {
    const since = time - stream.delay;
    const first = stream.count > 1 ? Math.max(0, Math.floor(since - stream.track.length) + 2) : 0;
    const end = ants ? Math.min(stream.count, Math.ceil(since)) : 1;
    for (let rank = first; rank < end; rank++) {
      const mover = moverAt(stream, rank, time);
      if (!(mover.isResting && motion.ends.includes(mover.room))) yield mover;
    }
  }
}

function arrivedBy(turn) {
  let arrived = 0;
  for (const { track, count, weight, delay } of motion.streams) {
    const done = Math.max(0, Math.min(count, turn - delay - track.length + 2));
    if (!ants || track.at(-1) === motion.ends[1]) arrived += done * weight;
  }
  return turn === motion.turns && !motion.fault.text ? motion.total : arrived;
}

function waitingAt(turn) {
  return motion.total - arrivedBy(turn) - [...moversAt(turn)].length;
}
