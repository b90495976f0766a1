import { Unsupported } from "./syntax.ts";

const TOKEN = /\n|\/\/.*|\/\*[\s\S]*?\*\/|"[^"]*"|[%$\w.]+(?:::[\w.]+)*|\S/g;

/** A cursor over PTX's words and punctuation. */
export class Tokens {
  private readonly texts: string[] = [];
  private readonly lines: number[] = [];
  private position = 0;

  constructor(source: string) {
    let line = 1;
    for (const text of source.match(TOKEN) ?? []) {
      if (text === "\n") line++;
      else if (text.startsWith("/*")) line += text.split("\n").length - 1;
      else if (!text.startsWith("//")) {
        this.texts.push(text);
        this.lines.push(line);
      }
    }
  }

  get done(): boolean {
    return this.position >= this.texts.length;
  }

  get line(): number {
    return this.lines[Math.min(this.position, this.lines.length - 1)];
  }

  peek(ahead = 0): string {
    return this.texts[this.position + ahead] ?? "";
  }

  next(): string {
    if (this.done) this.fail("the module ends too soon");
    return this.texts[this.position++];
  }

  accept(text: string): boolean {
    if (this.peek() !== text) return false;
    this.position++;
    return true;
  }

  expect(text: string): void {
    if (!this.accept(text)) this.fail(`expected "${text}" but found "${this.peek()}"`);
  }

  /** One or more items between commas, and then `closing` if it is given. */
  list<Item>(item: () => Item, closing?: string): Item[] {
    const items = [item()];
    while (this.accept(",")) items.push(item());
    if (closing) this.expect(closing);
    return items;
  }

  fail(message: string): never {
    throw new Unsupported(`PTX line ${this.line}: ${message}`);
  }
}
