// Starts Python from bytes. The worker and the build's tracer both boot through this.
import { loadPyodide } from "pyodide";
// @ts-expect-error: the package has no types for this file.
import createPyodideModule from "pyodide/pyodide.asm.mjs";

export const LIBRARY = "/lib/python3.14/";

/**
 * Write a pack's files, without copying them. A pack is the length of its index, the index (a
 * JSON object of each path and its size) and then the contents.
 * @param {any} FS
 * @param {ArrayBuffer} pack
 * @returns {string} The paths, one a line.
 */
function unpack(FS, pack) {
  let offset = 4 + new DataView(pack).getUint32(0, true);
  /** @type {Record<string, number>} */
  const sizes = JSON.parse(new TextDecoder().decode(new Uint8Array(pack, 4, offset - 4)));
  let lastFolder = "";
  for (const [name, size] of Object.entries(sizes)) {
    const path = LIBRARY + name;
    const folder = path.slice(0, path.lastIndexOf("/"));
    if (folder !== lastFolder) FS.mkdirTree(folder);
    lastFolder = folder;
    FS.writeFile(path, new Uint8Array(pack, offset, size), { canOwn: true });
    offset += size;
  }
  return Object.keys(sizes).join("\n");
}

/**
 * @param {Promise<ArrayBuffer>} firstPack The standard library that Python needs to start.
 * @param {{indexURL: string, stdLibURL: string}} urls
 * @param {(FS: any) => void} [beforeStart]
 */
export async function bootPython(firstPack, urls, beforeStart) {
  let paths = "";
  const pyodide = await loadPyodide({
    ...urls,
    createPyodideModule,
    lockFileContents: /** @type {any} */ ({ info: { abi_version: "2026_0" }, packages: {} }),
    env: { PYTHONPATH: LIBRARY, MPLCONFIGDIR: `${LIBRARY}matplotlib/config`, MPLBACKEND: "agg" },
    async fsInit(FS) {
      paths = unpack(FS, await firstPack);
      beforeStart?.(FS);
    },
  });
  const packs = pyodide.pyimport("solverlab_packs");
  packs.install();
  packs.mounted(paths);
  return {
    pyodide,
    /** @param {ArrayBuffer} pack */
    mount: (pack) => packs.mounted(unpack(pyodide.FS, pack)),
  };
}
