/** @import {Still as StillData} from "../../state/types.js" */

const NARROW = "(max-width: 560px)";

/**
 * The figure as the build drew it, shown until the live one arrives.
 * @param {{stills: StillData[], theme: string | undefined}} props `theme` overrides the system's.
 */
export function Still({ stills, theme }) {
  const usable = stills.filter((still) => !theme || still.theme === theme);
  const plain = usable.find((still) => !still.narrow && still.theme === (theme ?? "light"));
  if (!plain) return null;
  /** @param {StillData} still */
  const conditions = (still) =>
    [
      still.narrow && NARROW,
      !theme && still.theme === "dark" && "(prefers-color-scheme: dark)",
    ].filter(Boolean);
  const others = usable.filter((still) => still !== plain);
  return (
    <picture>
      {others
        .sort((one, other) => conditions(other).length - conditions(one).length)
        .map((still) => (
          <source
            media={conditions(still).join(" and ")}
            srcset={still.url}
            width={still.size[0]}
            height={still.size[1]}
          />
        ))}
      <img src={plain.url} width={plain.size[0]} height={plain.size[1]} alt="" draggable={false} />
    </picture>
  );
}
