/** What the gateway sends. These mirror the Rust types in `client/src/web/`, which explain each field. */

type Pos = [x: number, y: number];
/** A name in the palette, or `#rrggbb`. */
type Tint = string;
type ColoredText = [words: string, tint: Tint];
type Icon = [sprite: string, seat: number | null];
/** The page builds only the targets named here. It sends any other back as it came. */
type Target = string | { key?: string; cell?: Pos; entity?: number; row?: number; step?: number; choice?: [number, number] };
type Volume = "off" | "quiet" | "normal" | "loud";

interface ButtonState {
  label: string;
  key?: string;
  target: Target | null;
  icon?: Icon;
  badge?: string;
  is_dim?: boolean;
  is_current?: boolean;
}

type Piece = string | ButtonState;

interface Block {
  text?: ColoredText[];
  table?: ColoredText[][];
  terms?: [ColoredText, string][];
  link?: string;
  qr_code?: string[];
}

type FieldControl = { type: "field"; text: string; autocomplete: string; is_masked: boolean; is_suggestion: boolean };

interface Row {
  heading?: string;
  label: string;
  notes: ColoredText[];
  detail: ColoredText[];
  key: string | null;
  icon: Icon | null;
  control: { type: "button" | "main_button" } | FieldControl | { type: "switch"; options: ButtonState[] };
  button?: ButtonState;
  link?: string;
  is_current: boolean;
}

interface Dialog {
  title: string;
  close: ButtonState | null;
  tabs: ButtonState[];
  blocks: Block[];
  rows: Row[];
  note: ColoredText | null;
  buttons: ButtonState[];
  keeps_log: boolean;
  starts_at_end: boolean;
}

interface Entry {
  icon: Icon | null;
  name: ColoredText;
  health: [number, number, Tint] | null;
  state: ColoredText;
  notes: ColoredText[];
  target: Target;
}

interface Figure {
  id: number;
  at: Pos;
  icon: Icon;
  role: "hero" | "foe" | "ally" | "person" | "thing";
  health?: [number, number];
  name?: string;
  statuses?: string[];
  flags?: ("down" | "asleep" | "elite" | "invulnerable" | "bears_fire" | "spent" | "tracked")[];
}

interface Marks {
  clouds: [Pos, string][];
  marked: Pos[];
  aimed: Pos[];
  bolt_path: Pos[];
  shielded: Pos[];
  route: Pos[];
  warning: Pos | null;
  hover: Pos | null;
  cursor: [Pos, boolean] | null;
  pings: [Pos, number][];
  intentions: { seat: number; aimed: Pos[]; target: Pos | null; path: Pos[] }[];
  tap_targets: Pos[];
  overview: [Pos, Icon][] | null;
}

type MapAnimation = { delay_ms: number; ms: number } & (
  | { type: "lunge"; of: { actor: number; towards: Pos; has_missed: boolean } }
  | { type: "flight"; of: { missile: "shot" | "bolt" | { thrown: string }; color: string; from: Pos; path: Pos[] } }
  | { type: "blast"; of: { color: string; centre: Pos; cells: Pos[] } }
  | { type: "health"; of: { actor: number; at: Pos; side: string; change: { lost: number; regained: number; is_heavy: boolean } } }
  | { type: "death"; of: { at: Pos; kind: string } }
  | { type: "invulnerable"; of: number }
  | { type: "shake" }
);

interface Look {
  glyph: string;
  color: string;
  background?: string;
}

interface Sprite {
  like?: string;
  pixels: { width: number; pictures: string[] };
  ramps?: string[];
  form?: "figure" | "ground" | "decal" | "pool" | "wall" | "door" | "line";
  animated?: boolean;
}

interface CutsceneActor {
  name: string;
  icon: Icon;
  at: Pos;
  glyphs: string;
  color: string;
  flash: string | null;
}

/** The parts that a frame replaces whole. */
interface State {
  mode: {
    is_touch: boolean;
    has_glyphs: boolean;
    music: Volume;
    effects: Volume;
    has_reduced_motion: boolean;
    tune: string;
    back: Target | null;
    is_awaited: boolean;
  };
  palette: Record<"panels" | "map", Record<string, string>>;
  dialog: Dialog | null;
  cutscene: { title: string; actors: CutsceneActor[]; line: string; typed_chars: number; warning: string; buttons: ButtonState[] } | null;
  replay: { step: number; last_step: number; place: ColoredText; time: string; buttons: ButtonState[]; run: string } | null;
  figures: { me: [id: number, at: Pos]; all: Figure[] } | null;
  light: [Pos, string][] | null;
  marks: Marks | null;
  steps: { safe: Pos[]; most: number; keys: Record<string, Pos> } | null;
  banner: { urgency: string; pieces: Piece[]; corner: string } | null;
  guide: { title: string; pieces: Piece[]; dismiss: ButtonState | null } | null;
  party: { heroes: Entry[]; totals: ColoredText[] } | null;
  in_sight: Entry[] | null;
  boss: Entry | null;
  details: { title: string; note: string; prose: ColoredText[] }[] | null;
  controls: { slots: ButtonState[]; main: ButtonState[]; tools: ButtonState[]; hints: ButtonState[]; talk: Target } | null;
  chat: { is_open: boolean; text: string } | null;
}

type TileChanges = { size: Pos; strips: [start: Pos, length: number, kind: string | null][] };

/** Besides whole parts, a frame can add to the tiles, the looks, the log and the animations. */
type Changes = Partial<State> & {
  tiles?: TileChanges;
  looks?: Record<string, Look>;
  log?: [number, ColoredText[] | null][];
  animations?: MapAnimation[];
};

type RejoinInfo = { run: string; name: string; spectating: boolean; link: string };
type GuestStatus = { is_on_title_screen: boolean; rejoin_info: RejoinInfo | null };

interface Frame {
  type: "frame";
  rev: number;
  handled: number;
  changes: Changes;
  sounds?: string[];
  copied?: string;
  status?: GuestStatus;
  prefs?: Record<string, string | null>;
}

type Gesture = "hover" | "click" | "right_click" | "tap" | "hold";

/** What the page sends: exactly one of these fields. */
interface Action {
  key?: { name: string; is_held: boolean };
  paste?: string;
  edit?: { row: number; text: string; is_pasted: boolean };
  point?: { gesture: Gesture; target: Target; label?: string };
  touch?: boolean;
}

type Send = (action: Action) => void;
