import { useEffect, useState } from "preact/hooks";

/** @param {{text: string, label?: string}} props */
export function CopyButton({ text, label = "Copy" }) {
  const [result, setResult] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => setResult(""), 2000);
    return () => clearTimeout(timer);
  }, [result]);

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setResult("Copied");
    } catch {
      setResult("Copying is blocked here");
    }
  }

  return (
    <button type="button" class="pill" aria-live="polite" onClick={copy}>
      {result || label}
    </button>
  );
}
