// What the server's API takes and gives.

export interface Column {
  name: string;
  type: string;
}

/** Values come as text, so that no digit is lost. */
export type Row = (string | null)[];

export type Mode = "run" | "check" | "dryRun";

export interface Progress {
  state: "queued" | "running";
  line?: number;
  activity: string;
  tasksDone: number;
  tasks: number;
}

export interface Notice {
  line?: number;
  message: string;
}

export interface Timing {
  line: number;
  ms: number;
}

/** Lines and columns count from 1, and a column counts code points. */
export interface Diagnostic {
  message: string;
  line?: number;
  column?: number;
  notes: string[];
}

export interface ScriptError {
  text: string;
  diagnostics: Diagnostic[];
}

export type RunEvent =
  | { job: { id: string } }
  | { progress: Progress }
  | { notice: Notice }
  | { timing: Timing }
  | { columns: Column[] }
  | { cells: Row }
  | { end: { truncated: boolean } }
  | { done: { ms: number } }
  | { error: ScriptError };

export interface Suggestion {
  word: string;
  kind: string;
}

export interface Table {
  name: string;
  stream: boolean;
  columns: Column[];
}

export interface Session {
  user: string;
  tables: Table[];
  variables: { name: string; scope: string; value: string }[];
  functions: { name: string; scope: string }[];
}

export interface Stream {
  id: string;
  name: string;
  owner: string;
  statement: string;
  rowsPerSecond: number;
  watermark: string | null;
  stateKeys: number;
  lateRows: number;
}
