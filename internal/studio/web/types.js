// What the server sends and takes. The Go types of the same names explain the fields.

/**
 * @typedef {{op: string, page?: number, path?: string, paths?: string[], text?: string, format?: string, amend?: boolean,
 *   revision?: number, force?: boolean, spread?: boolean,
 *   element?: number, last?: number, attr?: string, part?: string, as?: string, item?: number,
 *   other?: number, line?: number, edge?: string, by?: number}} Action
 * @typedef {{label: string, action: Action}} Offer
 * @typedef {{page: number, item: number, path: string, was: string, now: string}} Change
 * @typedef {Record<string, string>} Moves
 * @typedef {{message?: string, doubt?: boolean, changes?: Change[], total?: number, moved?: Moves,
 *   field?: string, fresh?: boolean, line?: number, offers?: Offer[]}} Reply
 * @typedef {{title: string, size: string, sample: string, action: Action}} Choice
 * @typedef {{choices: Choice[], total: number}} Choices
 *
 * @typedef {{source: string, label: string, failed: boolean}} Page
 * @typedef {{path: string, name: string, kind: "value" | "list" | "rows" | "keyed", type: string, format: string,
 *   colour: number, found: number, of: number, isData: boolean, line: number}} Field
 * @typedef {{error: boolean, line: number, column: number, message: string, hint: string}} Diagnostic
 * @typedef {{text: string, count?: number} | null} Cell
 * @typedef {{page: number, item: number, cells: Cell[]}} Row
 * @typedef {{version?: number, kept?: boolean}} Versioned
 * @typedef {{path: string, columns: ({name: string, path: string} & Versioned)[], rows: Row[], total: number} & Versioned} Table
 * @typedef {{pages: Page[], sampled: boolean, text: string, diagnostics: Diagnostic[], fields: Field[], tables: Table[],
 *   types: string[], undo: string, redo: string, file: string, suggested: string, unsaved: boolean, outdated: boolean,
 *   onward: {possible: boolean, paginate: boolean, details: string, isOpen: boolean},
 *   revision: number, changed: Record<string, [page: number, item: number][]>}} State
 *
 * @typedef {{path: string, item: number, from: number, to: number, attr?: boolean, part?: string}} Mark
 * @typedef {{page: number, marks: Mark[], values: Record<string, Cell>, offers: Record<string, Offer[]>, warnings: string[]}} Detail
 * @typedef {{fatal: boolean, fields: string[], message: string, detail: string, hint: string, line: number, element: number, fixes: Offer[]}} Problem
 *
 * @typedef {{from: number, to: number, text: string, used: boolean, readable: boolean}} Section
 * @typedef {{a: number, b: number, signs: string, lines: {text: string, tag?: boolean, field?: string}[], sections: Section[]}} Comparison
 * @typedef {{table: Table, pages: {kind: string, count: number, marks: Mark[], problem?: string}[]}} Products
 */

export {};
