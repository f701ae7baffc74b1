// The JSON that Python sends. py/solverlab/tools/ is where each shape is made.

/** @typedef {Record<string, string>} Params The keys of a link. */
/** @typedef {Record<string, string | null>} Changes Null takes a key out of the link. */
/** @typedef {string | Record<string, any>} Span */
/** @typedef {{kind: string} & Record<string, any>} Block */
/** @typedef {{light: string, dark: string, marker: string | null}} Swatch */
/** @typedef {{label: string, params: Params, group: string}} Example */

/**
 * @typedef {object} Control
 * @property {string} kind
 * @property {string} name The link key.
 * @property {string} label
 * @property {string} default
 * @property {string[]} [resets] Keys that lose their meaning when this one changes.
 * @property {string} [placeholder]
 * @property {string} [math] LaTeX to show in place of the label.
 * @property {[number, number] | null} [slider]
 * @property {number} [value] What a slider's text comes to, if that is no plain number.
 * @property {boolean} [log]
 * @property {boolean} [whole]
 * @property {[string, string][]} [options]
 */

/**
 * @typedef {object} View
 * @property {Block[]} inputs
 * @property {Block[]} answer
 * @property {Block[]} side
 * @property {Block[]} panel
 * @property {[string, "main" | "half" | "side"][]} figures Names and slots.
 * @property {{last: number, noun: string} | null} player
 * @property {{tabs: [string, string][], open: string} | null} tabs
 * @property {boolean} examples
 * @property {Record<string, any> | null} goal How an exercise stands.
 * @property {[string, string][]} parts What a link can hide: names and labels.
 */

/**
 * @typedef {object} Picture All about a figure but its pixels.
 * @property {string} figure
 * @property {[number, number]} size In CSS pixels.
 * @property {[number, number]} pixels
 * @property {[number, number, number, number]} box The plotting area: left, top, width, height.
 * @property {string} description
 * @property {string} hint
 * @property {(Swatch & {label: string})[]} key
 * @property {{name: string, label: string, u: number, v: number}[]} handles
 * @property {boolean} taps
 * @property {{key: string | null, turn: number[] | null}} origin Goes back with each gesture.
 */

/**
 * @typedef {object} Fault
 * @property {string} message
 * @property {string | null} key
 * @property {[number, number] | null} span
 * @property {[string, string] | null} mend A label, and the corrected text.
 */

/** @typedef {{theme: string, narrow: boolean, url: string, size: [number, number]}} Still */

/**
 * @typedef {object} Prebuilt A view as the build computed it.
 * @property {string} tool
 * @property {string} title
 * @property {Params} params
 * @property {View} view
 * @property {Record<string, Picture>} pictures
 * @property {Record<string, Still[]>} stills
 * @property {Example[]} examples
 * @property {string} [goal] What an exercise asks for.
 */

export {};
