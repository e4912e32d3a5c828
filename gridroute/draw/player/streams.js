// Who is where at a time. A stream's movers set out along its track one turn apart, from turn
// `delay`; each of them stands for `weight` ants. A track holds indexes into `motion.rooms`.
const ants = motion.kind === "ants";
const agents = motion.kind === "agents";
const people = motion.kind === "people";
const ends = new Set(motion.ends);
const exits = ants ? new Set([motion.ends[1]]) : ends;

function durationOf({ track, pace }) {
  return (track.length - 1) * pace;
}

// Ants are numbered from 1 in the order in which they set out, unless their stream has a name.
function nameOf(stream, rank) {
  if (stream.name !== null) return stream.name;
  const index = motion.streams.indexOf(stream);
  const upTo = (other, at) => Math.min(other.count, rank + (at <= index));
  return String(motion.streams.reduce((sum, other, at) => sum + upTo(other, at), 0));
}

// A mover's place, and the room that it is nearest to.
function moverAt(stream, rank, time) {
  const { track, delay, pace } = stream;
  const along = Math.max(0, Math.min((time - delay - rank) / pace, track.length - 1));
  const [from, to] = [Math.floor(along), Math.ceil(along)].map((at) => motion.rooms[track[at]]);
  const [x, y] = [0, 1].map((axis) => from[axis] + (to[axis] - from[axis]) * (along % 1));
  const isResting = from === to;
  return { stream, rank, x, y, along, isResting, room: track[Math.round(along)] };
}

// Each mover that can be seen. One in an end room cannot, and people go on in the next stream.
function* moversAt(time) {
  for (const stream of motion.streams) {
    const since = time - stream.delay;
    const first = people || stream.count > 1 ? Math.max(0, Math.ceil(since - durationOf(stream))) : 0;
    const end = agents ? 1 : Math.min(stream.count, Math.ceil(since));
    for (let rank = first; rank < end; rank++) {
      const mover = moverAt(stream, rank, time);
      if (!(mover.isResting && ends.has(mover.room))) yield mover;
    }
  }
}

// How many of a stream have set out, by some turns before a turn.
function setOutBy({ count, weight, delay }, turn, before) {
  return weight * Math.max(0, Math.min(count, turn - before - delay));
}

function finishedBy(stream, turn) {
  return setOutBy(stream, turn, durationOf(stream) - 1);
}

function arrivedBy(turn) {
  if (turn === motion.turns && !motion.fault.text) return motion.total;
  let arrived = 0;
  for (const [room, count] of motion.homes) if (exits.has(room)) arrived += count;
  for (const stream of motion.streams) {
    if (agents || exits.has(stream.track.at(-1))) arrived += finishedBy(stream, turn);
  }
  return arrived;
}

// The people in each home and each exit.
function peopleAt(turn) {
  const counts = new Map([...motion.ends.map((room) => [room, 0]), ...motion.homes]);
  const change = (room, count) => counts.has(room) && counts.set(room, counts.get(room) + count);
  for (const stream of motion.streams) {
    change(stream.track[0], -setOutBy(stream, turn, 0));
    change(stream.track[1], finishedBy(stream, turn));
  }
  return counts;
}

function waitingAt(turn) {
  return motion.total - arrivedBy(turn) - [...moversAt(turn)].length;
}
