/** Look-ups by a name that an author chose, which may be one that every object has. */

/** Unlike `record[name]`, it finds nothing under "constructor" unless that was put there. */
export function ownValue<Value>(
  record: Readonly<Record<string, Value>> | undefined,
  name: string,
): Value | undefined {
  return record && Object.hasOwn(record, name) ? record[name] : undefined;
}
