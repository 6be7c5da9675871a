// Types of racefeed.js. A value that is unavailable is absent, and so is a flag
// that is false. Times are whole milliseconds.

/** Connects to a daemon, and stays connected until `close`. */
export function connect(options?: Options): Connection;

/** Reads `feed`, `delay`, `hz` and `token` from a query, by default the page's own. */
export function pageOptions(search?: string): Options;

/** `59.999`, `1:00.000` or `1:00:00.000`, with 0 to 3 decimals (default 3). An absent time is `""`. */
export function formatTime(ms: number | null | undefined, precision?: number): string;

/** A time with its sign: `+1.480` or `-0.212`. */
export function formatDelta(ms: number | null | undefined, precision?: number): string;

/** A session clock in whole seconds, rounded down: `0:07` or `1:02:03`. */
export function formatClock(ms: number | null | undefined): string;

/** A racer's gap to the leader: `+1.480`, `+2 LAPS`, or `""` if it has none. */
export function formatGap(row: Pick<Row, "gap_ms" | "laps_down">, precision?: number): string;

/**
 * The racer that a person means: by race number, id, code, name or surname, in that order.
 * `#3` asks for the number 3, and `id:3` for the id.
 */
export function findRacer(rows: Row[], wanted?: string): Row | undefined;

/**
 * The racer that a graphic about one racer should show. With `wanted`, that is as `findRacer` finds it. Without, it is the one
 * that the operator has featured, or else the one on the game's camera, or else the leader.
 */
export function featuredRacer(state: State & { show?: Show }, wanted?: string): Row | undefined;

/**
 * Returns a function that takes each state, and gives its standings with gaps and intervals that stay still long enough to read.
 * A pass or a pit stop shows at once. Nothing is held at the finish, or outside a race. `reset` forgets the states before.
 */
export function holdGaps(): (state: State, reset?: boolean) => Row[];

/**
 * Splits a name at the roster's surname, or else where the racer's code says that the surname starts.
 * Any other name stays whole, as the surname, since it may be a team's or a gamer tag.
 */
export function splitName(racer: Identity): [given: string, surname: string];

/** Each racer's surname by its id, with an initial where two are the same. */
export function shortNames(racers: Identity[]): Map<string, string>;

/** Short names that tell every racer apart: cars with the same name, as a team's are, get their numbers. */
export function distinctNames(racers: Identity[]): Map<string, string>;

/** A label of about three characters, such as `ALD` or `14`. */
export function shortCode(racer: Identity): string;

export interface Options {
  /** The daemon. Default: the host that served racefeed.js, or for a local file `http://localhost:8777`. */
  url?: string | URL;
  /** Default: the feed that is live. */
  feed?: string;
  /** Default `full`. */
  view?: "full" | "tower";
  /** Seconds, or a time with units such as `"1m30s"`. The daemon holds the messages back. */
  delay?: number | string;
  /** Messages a second, at most and by default 5. */
  hz?: number;
  token?: string;
  /** Adds the show to each message, as `state.show`. */
  show?: boolean;
  /** How long without a message means that the connection is dead. Default: 5 s, or three messages if that is longer. */
  silenceMs?: number;
}

export interface Listeners {
  /** Each message. */
  state: (state: State & { show?: Show }) => void;
  /** Each event once, after the state that carries it. */
  event: (event: RaceEvent, state: State) => void;
  /** The connection came or went. */
  connection: (connected: boolean) => void;
}

export interface Connection {
  /** The newest message, which stays while the connection is down. */
  readonly state: (State & { show?: Show }) | undefined;
  /** Whether messages are arriving. Whether the game is sending is `state.live`. */
  readonly connected: boolean;
  /** Adds a listener, and returns a function that removes it. */
  on<K extends keyof Listeners>(type: K, listener: Listeners[K]): () => void;
  /** The address of one of the daemon's routes, such as `/v1/laps`, with this connection's feed and token. */
  url(route: string): string;
  close(): void;
}

export interface State {
  type: "state";
  v: number;
  feed: string;
  /** Changes whenever `seq`, `race.run` and event numbers may have started again. */
  epoch: string;
  seq: number;
  live: boolean;
  race: Race;
  /** In position order. */
  standings: Row[];
  /** Those of the last 3 s. */
  events: RaceEvent[];
  /** The fights for position, best first. The tower view has only the first. */
  battles?: Battle[];
}

/** Two racers of one class who were next to each other when the battles were last ranked. */
export interface Battle {
  ahead: string;
  behind: string;
  /** The interval between them now. */
  int_ms?: number;
  /** The interval when it was ranked. */
  ranked_ms: number;
  /** It is close enough for automatic direction to show. */
  close?: boolean;
  /** A catch was forecast when it was ranked. */
  catching?: boolean;
  /** One of them has pitted or retired since it was ranked. */
  over?: boolean;
}

export interface Race {
  /** The race's lasting name. */
  key?: string;
  run?: number;
  id?: string;
  name?: string;
  kind?: "race" | "practice" | "qualifying" | "time_attack";
  phase: "waiting" | "countdown" | "running" | "paused" | "chequered" | "finished";
  t_ms?: number;
  lap?: number;
  laps?: number;
  duration_ms?: number;
  start_dist?: number;
  sectors?: number;
  track?: string;
  track_status?: TrackStatus;
  focus?: string;
  fastest_lap?: FastestLap;
  weather?: Weather;
  /** What a green-flag pit stop costs. */
  pit_loss_ms?: number;
  /** The game's own data about the race. Treat what is in it as text, never as markup. */
  extra?: Record<string, unknown>;
  /** Nothing is known of the order, so the standings are only a list of entrants. */
  unordered?: boolean;
  /** The race is being played from a recording. */
  replay?: boolean;
  /** In results, laps and lists of races only. RFC 3339. */
  started_at?: string;
  /** In results, laps and lists of races only: it ended with no finisher. */
  abandoned?: boolean;
  /** The stewards have ruled that the race counts for nothing. */
  void?: boolean;
  /** The stewards have ended the race after `laps` laps. */
  declared?: boolean;
}

export interface Weather {
  sky?: string;
  air_c?: number;
  track_c?: number;
  rain_pct?: number;
}

export type TrackStatus = "green" | "yellow" | "safety_car" | "virtual_safety_car" | "red";

export interface FastestLap {
  id: string;
  lap?: number;
  ms: number;
}

/** Who a racer is. All of it comes from the network: show it as text, never as markup. */
export interface Identity {
  id: string;
  name: string;
  code?: string;
  number?: string;
  team?: string;
  color?: string;
  class?: string;
  tyre?: string;
  driver?: string;
  /** The short name to print, from the roster. */
  surname?: string;
  /** An image under the daemon's `/custom/`, from the roster. */
  logo?: string;
  /** The driver's picture under `/custom/`, from the roster. */
  photo?: string;
  /** ISO 3166-1 alpha-2, in capitals, from the roster. */
  country?: string;
}

export interface Row extends Identity, Detail {
  pos: number;
  status: "running" | "finished" | "retired" | "disqualified";
  dist?: number;
  lap?: number;
  gap_ms?: number;
  int_ms?: number;
  laps_down?: number;
  class_pos?: number;
  class_gap_ms?: number;
  class_int_ms?: number;
  class_laps_down?: number;
  last_lap_ms?: number;
  best_lap_ms?: number;
  finish_ms?: number;
  pit?: boolean;
  stops?: number;
  stale?: boolean;
  grid?: number;
  tyre_laps?: number;
  /** The time in the pit lane at the last stop. */
  last_pit_ms?: number;
  run_state?: "garage" | "out_lap" | "flying" | "in_lap";
  penalty?: Penalty;
  /** The stewards' rulings on this racer, in the order made. */
  rulings?: Ruling[];
  investigation?: boolean;
}

export interface Ruling extends Correction {
  n: number;
  /** The racer. It is empty for `declare`, `void` and `rename`, which are about the whole race. */
  id: string;
  kind: "time" | "places" | "disqualify" | "note" | "identify" | "status" | "strike" | "declare" | "void" | "rename";
  /** Added to the finish time. Negative gives time back. */
  ms?: number;
  /** Places lost. Negative gives places back. */
  places?: number;
  /** This note ends an investigation. Any other note opens one. */
  closes?: boolean;
  reason?: string;
}

/** What a ruling puts in place of what was measured. */
export interface Correction {
  /** What `identify` says of the racer. `name` is also the race's new name, in `rename`. */
  name?: string;
  team?: string;
  class?: string;
  number?: string;
  /** How the racer is classified. */
  status?: "finished" | "retired";
  /** The lap that is struck out, or at which the result is declared. */
  lap?: number;
}

/** What the `full` view adds to a row. */
export interface Detail {
  x?: number;
  y?: number;
  /** Speed over the ground, in metres a second. */
  speed_mps?: number;
  /** The game's own data about the racer. Treat what is in it as text, never as markup. */
  extra?: Record<string, unknown>;
  timing?: Timing;
  launch?: Launch;
  guard?: Guard;
  rival?: Rival;
  stints?: Stint[];
  forecast?: Forecast;
}

export interface Timing {
  sector?: number;
  sector_ms?: number;
  lap_ms?: number;
  race_ms?: number;
  last_split?: Split;
  sectors: Sector[];
  theoretical_ms?: number;
  potential_ms?: number;
  vs_best_ms?: number;
  until_best_ms?: number;
  over_best_ms?: number;
}

export interface Split {
  sector: number;
  ms: number;
  delta_ms?: number;
  first?: boolean;
}

export interface Sector {
  ms?: number;
  best_ms?: number;
  mark?: "overall" | "personal" | "slower";
}

export interface Penalty {
  count?: number;
  total_ms?: number;
  in_lap_ms?: number;
  in_last_lap_ms?: number;
  at_finish_ms?: number;
}

export interface Launch {
  state: "waiting" | "captured" | "invalid";
  ms?: number;
  interpolated?: boolean;
}

export interface Guard {
  state: "clear" | "cap" | "cut" | "hold" | "fault";
  limit: number;
  /** What was wrong, on a fault. */
  reason?: string;
  throttle?: number;
  steer?: number;
  brake?: number;
}

export interface Rival {
  id: string;
  dist_m: number;
  near?: boolean;
  trend?: "closing" | "separating";
  rate_mps?: number;
}

export type EventType =
  | "race_start" | "lap" | "fastest_lap" | "overtake" | "lead_change" | "pit_in" | "pit_out"
  | "penalty" | "spin" | "track_status" | "retired" | "finished" | "collision" | "warning" | "rewind" | "ruling";

export interface RaceEvent {
  n: number;
  type: EventType;
  t_ms: number;
  id?: string;
  /** When an incident reached racefeedd, in RFC 3339. */
  at?: string;
  /** The racer that lost the place. */
  passed?: string;
  /** The other racer in a collision. */
  with?: string;
  reason?: string;
  pos?: number;
  class?: string;
  class_pos?: number;
  /** The lead change or fastest lap is of the class, and not of the whole field. */
  class_only?: boolean;
  lap?: number;
  /** The lap time, the penalty or the finish time. */
  ms?: number;
  at_finish?: boolean;
  status?: TrackStatus | "disqualified" | "finished" | "retired";
  /** The clock that a rewind left. */
  from_ms?: number;
  /** The number of the ruling that was made or withdrawn. */
  ruling?: number;
  kind?: "time" | "places" | "disqualify" | "note" | "status" | "strike" | "declare" | "void";
  places?: number;
  closes?: boolean;
  withdrawn?: boolean;
}

/** The laps between two stops. */
export interface Stint {
  from_lap: number;
  /** How many of them have been completed. */
  laps: number;
  tyre?: string;
  driver?: string;
  /** The time in the pit lane at the stop that began it. */
  pit_ms?: number;
}

/** Estimates. Each is absent when its basis is missing. */
export interface Forecast {
  rejoin?: Rejoin;
  /** Laps until the racer is within 1 s of the one ahead. */
  catch_laps?: number;
  /** How `int_ms` is changing, for each lap. Negative is closing. */
  int_rate_ms?: number;
}

/** Where a racer would come out if it stopped now: `gap_ms` behind one racer, and `margin_ms` ahead of another. */
export interface Rejoin {
  pos: number;
  class_pos?: number;
  behind?: string;
  gap_ms?: number;
  ahead_of?: string;
  margin_ms?: number;
  /** What the stop is taken to cost. */
  loss_ms: number;
}

/** What the operator has on air. It is never delayed. */
export interface Show {
  /** Whether automatic direction is on. */
  auto: boolean;
  /** The feed that the operator has chosen for viewers to follow. */
  feed?: string;
  /** The featured racer, written as the `racer` option of an overlay is. */
  racer?: string;
  /** The league's `logo`, `accent`, `theme` and `css`. */
  look: Record<string, string>;
  graphics: Record<string, ShownGraphic>;
  /** Changes whenever a graphic of the overlays folder comes, goes or changes. */
  catalogue?: string;
  /** The archived race that the operator has chosen for the results graphic, while it is on. */
  results?: Results;
}

export interface ShownGraphic {
  on: boolean;
  /** True if automatic direction decides `on`, and false if the operator has. */
  auto: boolean;
  /** Only on the banner: it is not on, but shows flags and rulings when there are any. */
  standby?: boolean;
  place: string;
  /** As in the graphic's URL. */
  options: Record<string, string>;
}

/** The answer of `/v1/results`. */
export interface Results {
  race: Race;
  results: Result[];
  /** Those about the whole race: `declare` and `void`. */
  rulings?: Ruling[];
}

export interface Result extends Identity {
  pos: number;
  status: Row["status"];
  laps_completed: number;
  /** What it scores, if the race counts for a season. */
  points?: number;
  finish_ms?: number;
  gap_ms?: number;
  laps_down?: number;
  best_lap_ms?: number;
  /** Empty in a show. */
  lap_times_ms: (number | null)[];
  class_pos?: number;
  class_gap_ms?: number;
  class_laps_down?: number;
  grid?: number;
  stops?: number;
  theoretical_ms?: number;
  penalty?: Penalty;
  launch?: Launch;
  stints?: Stint[];
  rulings?: Ruling[];
}
