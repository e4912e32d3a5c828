// What each kind of motion says about a time, in turns. Nothing here draws.
//
// A room is an index into `motion.rooms`, and a place is what `placeOn` returns. A model has:
//   movers(time)       each mover that can be seen: a place, with a `key`, a `name` and a `colour`
//   follow(key, time)  one mover, seen or not: a place, with a `colour`, a `trail` of rooms and `words`
//   status(time)       the totals, in words
// It may also have counts(time), goals(time), links(time), faults(time), doors(time) and search(time).

const NAMED_ROOMS = 6; // How many rooms of a route are named on each side of a mover.
const nameOf = (room) => motion.rooms[room][2];
const pointOf = (room) => motion.rooms[room].slice(0, 2);
const plural = (count, word) => `${count} ${word}${count === 1 ? "" : "s"}`;
const sum = (items, amount) => items.reduce((total, ...item) => total + amount(...item), 0);

function clamp(value, least, most) {
  return Math.max(least, Math.min(value, most));
}

// The points of the line between two rooms. On a graph it may bend round others.
function lineOf(from, to) {
  return [pointOf(from), ...(motion.bends[[from, to]] ?? []), pointOf(to)];
}

function lineThrough(rooms) {
  return rooms.flatMap((room, at) => (at ? lineOf(rooms[at - 1], room).slice(1) : [pointOf(room)]));
}

const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const partsOf = (line) => line.slice(1).map((point, at) => [line[at], point]);
const lengthOf = (line) => sum(partsOf(line), ([a, b]) => apart(a, b));

// The point at a share of a line's length, and the line's direction there.
function pointAlong(line, share) {
  let left = share * lengthOf(line);
  for (const [a, b] of partsOf(line)) {
    const length = apart(a, b);
    const onward = [0, 1].map((axis) => (b[axis] - a[axis]) / length);
    if (left < length) return { point: a.map((first, axis) => first + onward[axis] * left), onward };
    left -= length;
  }
  return { point: line.at(-1), onward: [1, 0] };
}

function distanceToLine(point, line) {
  const toPart = ([a, b]) => {
    const [right, down] = [b[0] - a[0], b[1] - a[1]];
    const share = clamp(((point[0] - a[0]) * right + (point[1] - a[1]) * down) / (right ** 2 + down ** 2 || 1), 0, 1);
    return apart(point, [a[0] + share * right, a[1] + share * down]);
  };
  return Math.min(...partsOf(line).map(toPart));
}

// Where one is after some moves along a track. In a room, `from` and `to` are the same.
function placeOn(track, moves) {
  const along = clamp(moves, 0, track.length - 1);
  const [from, to] = [track[Math.floor(along)], track[Math.ceil(along)]];
  const [x, y] = pointAlong(lineOf(from, to), along % 1).point;
  return { x, y, from, to, along };
}

function whereabouts({ from, to }) {
  return from === to ? `in ${nameOf(from)}` : `on the way from ${nameOf(from)} to ${nameOf(to)}`;
}

function followed(who, track, place, colour) {
  const isNamed = (at) => Math.abs(at - place.along) <= NAMED_ROOMS || at % (track.length - 1) === 0;
  const names = track.map((room, at) => (isNamed(at) ? nameOf(room) : "…"));
  const route = names.filter((name, at) => name !== names[at - 1]).join(" → ");
  return { ...place, colour, trail: track, words: `${who}, ${whereabouts(place)}\nRoute: ${route}` };
}

// What a schedule and a solver's own moves share. An ant in the start or the end is only counted.
function farm(movers, arrivedBy) {
  const [start, end] = motion.ends;
  const isInside = ({ from, to }) => from !== to || (from !== start && from !== end);
  return {
    movers: (time) => movers(time).filter((ant) => isInside(ant) || ant.isBlamed || ant.hasCheated),
    status: (time) => `${arrivedBy(time)} of ${motion.total} ants arrived`,
    counts(time) {
      const inside = sum(movers(time).filter((ant) => isInside(ant) || ant.hasCheated), (ant) => ant.ants);
      const waiting = { room: start, count: motion.total - arrivedBy(time) - inside, word: "waiting" };
      return [waiting, { room: end, count: arrivedBy(time), word: "arrived" }];
    },
  };
}

// `routes`: for each, its `ants` set out along its `track` one turn apart. They are numbered from 1
// in the order in which they set out. If there is only one turn, all cross at once.
function schedule() {
  const { routes, total, turns } = motion;
  const isAtOnce = turns <= 1 && total > 1;
  function antAt([number, rank], time) {
    const { track, colour } = routes[number];
    const name = isAtOnce ? "all" : sum(routes, ({ ants }, other) => Math.min(ants, rank + (other <= number)));
    return { ...placeOn(track, time - rank), key: [number, rank], name, colour, ants: isAtOnce ? total : 1 };
  }
  function movers(time) {
    if (isAtOnce) return [antAt([0, 0], time)];
    return routes.flatMap(({ track, ants }, number) => {
      const first = Math.max(0, Math.ceil(time - track.length + 1));
      const length = Math.min(ants, Math.ceil(time)) - first;
      return Array.from({ length }, (_, rank) => antAt([number, first + rank], time));
    });
  }
  const arrivedBy = (time) =>
    time >= turns ? total : sum(routes, ({ track, ants }) => clamp(Math.floor(time) - track.length + 2, 0, ants));
  return {
    ...farm(movers, arrivedBy),
    follow(key, time) {
      const ant = antAt(key, time);
      return followed(isAtOnce ? "All the ants" : `Ant ${ant.name}`, routes[key[0]].track, ant, ant.colour);
    },
  };
}

// `ants`: each waits for `delay` turns and then follows its `track`. If there is a `faultyTurn`, it is
// the last, and in it each ant makes all of its `lastMoves`, one after another. Only if it `mayArrive`
// by those do they count.
function replay() {
  const isAtFault = (time) => !motion.isLegal && time === motion.turns;
  const lastLeg = ({ track, lastMoves }) => [track.at(-1), ...lastMoves];
  function antAt(key, time) {
    const ant = motion.ants[key];
    const share = motion.faultyTurn ? time - motion.turns + 1 : 0;
    const isBlamed = ant.isBlamed && (share > 0 || isAtFault(time));
    const place = share > 0 ? placeOn(lastLeg(ant), share * ant.lastMoves.length) : placeOn(ant.track, time - ant.delay);
    const along = share > 0 ? ant.track.length - 1 + place.along : place.along;
    const hasCheated = share > 0 && !ant.mayArrive && place.to === end;
    const marks = { isBlamed, hasCheated, isDim: isAtFault(time) && !isBlamed };
    return { ...place, ...marks, along, key, name: ant.name, colour: ant.colour, ants: Number(ant.isKnown) };
  }
  const movers = (time) => motion.ants.map((_, key) => antAt(key, time));
  const [start, end] = motion.ends;
  const hasArrived = ({ from, to, hasCheated }) => from === end && to === end && !hasCheated;
  const arrivedBy = (time) => (start === end ? motion.total : sum(movers(time).filter(hasArrived), (ant) => ant.ants));
  return {
    ...farm(movers, arrivedBy),
    follow(key, time) {
      const { name, track, lastMoves, colour } = motion.ants[key];
      return followed(`Ant ${name}`, [...track, ...lastMoves], antAt(key, time), colour);
    },
    faults: (time) => (isAtFault(time) ? motion.ants.filter((ant) => ant.isBlamed).map(lastLeg) : []),
  };
}

// An agent has a room and maybe a heading for each turn `since` it came.
function agentAt(key, time) {
  const { track, headings, colour, since = 0 } = motion.agents[key];
  const angleAt = (turn) => "RDLU".indexOf(headings[clamp(turn - since, 0, headings.length - 1)] ?? " ") * 90;
  const [before, after] = [angleAt(Math.floor(time)), angleAt(Math.ceil(time))];
  const angle = before < 0 ? undefined : before + (((after - before + 540) % 360) - 180) * (time % 1);
  return { ...placeOn(track, time - since), key, name: key, colour, angle };
}

// `agents`: the `track` of each ends when it reaches its goal for the last time.
function plan() {
  const { agents } = motion;
  return {
    movers: (time) => agents.map((_, key) => agentAt(key, time)),
    follow: (key, time) => followed(`Agent ${key}`, agents[key].track, agentAt(key, time), agents[key].colour),
    status: (time) => `${sum(agents, ({ track }) => time >= track.length - 1)} of ${agents.length} agents arrived`,
    goals: () => agents.map(({ track, colour }, key) => ({ key, colour, room: track.at(-1) })),
  };
}

// `agents`: each of its `stops` is the turn from which it holds, and its room unless the agent is
// idle. `reached`: for each turn, the stops that have been reached so far. `doors`: the cells that
// were walled, each for some `spans` of turns.
function fleet() {
  const { agents } = motion;
  const isThere = ({ since, track }, time) => since <= time && time <= since + track.length - 1;
  const stopOf = (agent, time) => (isThere(agent, time) ? agent.stops.findLast(([turn]) => turn <= time)[1] : undefined);
  return {
    movers: (time) => agents.flatMap((agent, key) => (isThere(agent, time) ? [agentAt(key, time)] : [])),
    doors: (time) =>
      motion.doors.map(({ room, spans }) => ({ room, isClosed: spans.some(([begin, end]) => begin <= time && time < end) })),
    follow(key, time) {
      const [agent, place] = [agents[key], agentAt(key, time)];
      const [until] = agent.stops.find(([turn]) => turn > time) ?? [motion.turns];
      const stop = stopOf(agent, time);
      const task = stop !== undefined ? `Next stop: ${nameOf(stop)}` : isThere(agent, time) ? "It is idle." : "It is off the floor.";
      const trail = agent.track.slice(Math.max(Math.floor(time) - agent.since, 0), until + 1 - agent.since);
      return { ...place, trail, words: `Agent ${key}, ${whereabouts(place)}\n${task}` };
    },
    status: (time) => `${plural(motion.reached[Math.floor(time)], "stop")} reached`,
    goals: (time) =>
      agents
        .map((agent, key) => ({ key, colour: agent.colour, room: stopOf(agent, time) }))
        .filter(({ room }) => room !== undefined),
  };
}

// `links`: each has two `ends`, a `length`, a `limit` or null, and `runs`. In a run, so many set out
// in each turn after the first, up to the end. Everybody is in one room or on one link.
// `sizes`: how many may pass through some rooms at once. `unused`: the lines of the other links.
function evacuation() {
  const { links, exits, homes, total } = motion;
  const sizes = new Map(motion.sizes);
  const MOST_GROUPS = 200; // On one link. Beyond it, only their sum is shown.
  const colour = "#1c7ed6";
  const setOutBy = ({ runs }, turn) => sum(runs, ([first, end, rate]) => rate * clamp(turn - first, 0, end - first));
  const setOutIn = (link, turn) => setOutBy(link, turn) - setOutBy(link, turn - 1);
  const arrivedBy = (link, time) => setOutBy(link, Math.floor(time) - link.length + 1);
  const peopleOn = (link, time) => setOutBy(link, Math.ceil(time)) - arrivedBy(link, time);
  const terms = ({ length, limit }) => [plural(length, "turn"), limit === null ? "no limit" : `limit ${limit}`];
  function groupAt([number, turn], time) {
    const link = links[number];
    const place = placeOn(link.ends, (time - turn + 1) / link.length);
    return { ...place, key: [number, turn], name: setOutIn(link, turn), colour };
  }
  function groupsOn(link, number, time) {
    const first = Math.floor(time) - link.length + 2;
    const length = link.length > MOST_GROUPS ? 0 : Math.ceil(time) - first + 1;
    return Array.from({ length }, (_, later) => groupAt([number, first + later], time)).filter(({ name }) => name);
  }
  function counts(time) {
    const people = new Map([...exits.map((room) => [room, 0]), ...homes]);
    const change = (room, count) => people.set(room, (people.get(room) ?? 0) + count);
    for (const link of links) {
      change(link.ends[0], -setOutBy(link, Math.ceil(time)));
      change(link.ends[1], arrivedBy(link, time));
    }
    // Whoever has just come in is passing through, and only those count against a room's size.
    const passing = new Map();
    for (const link of Number.isInteger(time) ? links : []) {
      passing.set(link.ends[1], (passing.get(link.ends[1]) ?? 0) + arrivedBy(link, time) - arrivedBy(link, time - 1));
    }
    return [...people].flatMap(([room, count]) => {
      if (exits.includes(room)) return [{ room, count, word: "out" }];
      const walkers = passing.get(room) ?? 0;
      const kinds = [{ count: count - walkers, word: "waiting" }, { count: walkers, word: "passing", isFull: walkers === sizes.get(room) }];
      return kinds.filter((kind) => kind.count).map((kind) => ({ room, ...kind, isShared: kind.count < count }));
    });
  }
  return {
    counts,
    // Groups that would overlap on their link are dots, beside one mover that stands for them all.
    movers: (time, width) =>
      links.flatMap((link, number) => {
        const [groups, people] = [groupsOn(link, number, time), peopleOn(link, time)];
        const doFit = link.length === 1 || link.length * width <= lengthOf(lineOf(...link.ends));
        if (doFit && link.length <= MOST_GROUPS) return groups;
        const all = { ...placeOn(link.ends, 0.6), key: [number], name: people, colour };
        return [...groups.map((group) => ({ ...group, name: "" })), ...(people ? [all] : [])];
      }),
    follow(key, time) {
      const link = links[key[0]];
      const about = `From ${link.ends.map(nameOf).join(" to ")}: ${terms(link).join(", ")}. ${setOutBy(link, Infinity)} take it in all.`;
      if (key.length === 1) {
        return { ...placeOn(link.ends, 0.6), colour, trail: link.ends, words: `${peopleOn(link, time)} on this link\n${about}` };
      }
      const group = groupAt(key, time);
      const where = group.along === 1 ? `which reached ${nameOf(group.to)} in turn ${key[1] + link.length - 1}` : whereabouts(group);
      const words = `A group of ${group.name}, ${group.along ? where : `which sets out in turn ${key[1]}`}\n${about}`;
      return { ...group, trail: link.ends, words };
    },
    status(time) {
      const now = counts(time);
      const counted = (kind) => sum(now, ({ count, word }) => count * (word === kind));
      const walking = sum(links, (link) => peopleOn(link, time)) + counted("passing");
      return `${counted("out")} of ${total} people out, ${walking} walking, ${counted("waiting")} waiting`;
    },
    links: (time) =>
      links.map((link, number) => ({
        key: [number],
        ends: link.ends,
        terms: terms(link),
        isFull: setOutIn(link, Math.ceil(time)) === link.limit,
      })),
  };
}

// A turn stands for a time of `pace`. The `traveller` is in each room of its `track` at one of its
// `times` since `leaving`. The `others` move once in each unit of time. `doors` have `spans`.
function timed() {
  const { traveller, others, doors, leaving, pace } = motion;
  const { track, times } = traveller;
  const rounded = (number) => Number(number.toPrecision(12));
  const sinceLeaving = (time) => Math.min(rounded(time * pace), times.at(-1));
  const clock = (time) => rounded(leaving + sinceLeaving(time));
  function travellerAt(time) {
    const now = sinceLeaving(time);
    const last = times.findLastIndex((it) => it <= now);
    const share = last === times.length - 1 ? 0 : (now - times[last]) / (times[last + 1] - times[last]);
    return { ...placeOn(track, last + share), key: "traveller", name: "T", colour: traveller.colour };
  }
  function otherAt(key, time) {
    const { track, isPatrol } = others[key];
    const place = isPatrol ? placeOn([...track, track[0]], clock(time) % track.length) : placeOn(track, clock(time));
    const number = others.slice(0, key).filter((other) => other.isPatrol === isPatrol).length;
    return { ...place, key, name: number, colour: isPatrol ? "#ae3ec9" : "#1c7ed6" };
  }
  const covers = ([begin, end, every], now) => now >= begin && now - Math.floor((now - begin) / every) * every < end;
  return {
    movers: (time) => [...others.map((_, key) => otherAt(key, time)), travellerAt(time)],
    follow(key, time) {
      if (key === "traveller") return followed("The traveller", track, travellerAt(time), traveller.colour);
      const other = otherAt(key, time);
      return followed(`${others[key].isPatrol ? "Patrol" : "Mover"} ${other.name}`, others[key].track, other, other.colour);
    },
    status(time) {
      const { from, to, along } = travellerAt(time);
      const doing = along === track.length - 1 ? "arrived" : track[Math.floor(along) + 1] === from && from === to ? "waiting" : "on the way";
      return `time ${Number(clock(Math.floor(time)).toFixed(6))}, ${doing}`;
    },
    doors: (time) => doors.map(({ room, spans }) => ({ room, isClosed: spans.some((span) => covers(span, clock(time))) })),
  };
}

// Each of the `frames` is a turn. It names one of the `orders` in which rooms were reached, how many
// of those had been, and the rooms of the frontier. A turn is so many steps as the `stride`.
function search() {
  const { frames, orders, route, stride, turns, cost } = motion;
  function at(time) {
    const [order, count, frontier] = frames[Math.floor(time)];
    return { reached: [...new Set(orders[order].slice(0, count))], frontier, route: time >= turns ? route : [] };
  }
  return {
    movers: () => [],
    search: at,
    status(time) {
      const { reached, frontier } = at(time);
      const steps = stride > 1 && time < turns ? `${Math.floor(time) * stride} steps, ` : "";
      const outcome = time < turns ? `${frontier.length} in the frontier` : route.length ? `cost ${cost}` : "no path";
      return `${steps}${reached.length} reached, ${outcome}`;
    },
  };
}

const nothing = () => [];
const model = {
  counts: nothing,
  goals: nothing,
  links: nothing,
  faults: nothing,
  doors: nothing,
  ...{ ants: schedule, replay, agents: plan, fleet, people: evacuation, timed, search }[motion.kind](),
};
