import { SourceError } from "./source.ts";

const MAX_ROUNDS = 64;

/**
 * What is known only after seeing all of a function, such as a variable's type over all its assignments. The function
 * is translated again and again, into code that is thrown away, until it teaches nothing new.
 */
export class Facts {
  private readonly known = new Map<string, unknown>();
  private hasChanged = false;

  get<Fact>(key: string): Fact | undefined {
    return this.known.get(key) as Fact | undefined;
  }

  learn(key: string, fact: unknown): void {
    if (JSON.stringify(this.known.get(key)) === JSON.stringify(fact)) return;
    this.known.set(key, fact);
    this.hasChanged = true;
  }

  /** The facts whose keys start so, by the rest of their keys. */
  under<Fact>(prefix: string): [string, Fact][] {
    return [...this.known]
      .filter(([key]) => key.startsWith(prefix))
      .map(([key, fact]) => [key.slice(prefix.length), fact as Fact]);
  }

  /** Gives the result of the first round that learnt nothing. */
  settle<Result>(translate: () => Result): Result {
    for (let round = 0; round < MAX_ROUNDS; round++) {
      this.hasChanged = false;
      const result = translate();
      if (!this.hasChanged) return result;
    }
    throw new SourceError(
      "The types of the function's variables do not settle. Does one hold a record that contains itself?",
    );
  }
}
