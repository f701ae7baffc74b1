import { useState } from "preact/hooks";
import { useUniqueId } from "../context.js";
import { Icon } from "../Icon.jsx";

const WAYS = {
  Products: ["2x", "a*b", "(x+1)(x-1)"],
  Powers: ["x^2", "e^(2x)", "sqrt(x)", "x^(1/3)"],
  Fractions: ["1/(x+1)"],
  Numbers: ["0.5", "1e-3", "pi", "e", "30°"],
  Trigonometry: ["sin x", "cos(2x)", "tan x", "asin x"],
  Logarithms: ["ln x", "log10(x)", "log(x, 2)"],
  Others: ["|x|", "max(0, x)", "floor(x)", "sigmoid(x)"],
  Names: ["theta", "x_0", "rate"],
};

/** A button in the formula box, and the card that it opens. */
export function FormulaHelp() {
  const id = useUniqueId();
  const [opened, setOpened] = useState(false);
  return (
    <>
      <button
        type="button"
        class="icon-button"
        aria-label="What can I type?"
        title="What can I type?"
        popovertarget={id}
        onClick={() => setOpened(true)}
      >
        <Icon name="help" />
      </button>
      <div class="formula-help" id={id} popover="auto">
        {opened && <Ways />}
      </div>
    </>
  );
}

function Ways() {
  return (
    <>
      <dl>
        {Object.entries(WAYS).map(([topic, texts]) => (
          <>
            <dt>{topic}</dt>
            <dd>
              {texts.map((text) => (
                <code>{text}</code>
              ))}
            </dd>
          </>
        ))}
      </dl>
      <p class="text note">Angles are in radians. Python and LaTeX work too.</p>
    </>
  );
}
