import { ref, shallowRef, watch } from 'vue';

/** The answer to the newest question. The last answer stays until then, and a failure leaves none. */
export function useAnswer<Question, Answer>(
  question: () => Question,
  ask: (question: Question, signal: AbortSignal) => Promise<Answer>,
) {
  const answer = shallowRef<Answer>();
  const waiting = ref(false);
  watch(
    question,
    async (asked, _, onCleanup) => {
      const request = new AbortController();
      onCleanup(() => request.abort());
      waiting.value = true;
      const given = await ask(asked, request.signal).catch(() => undefined);
      if (!request.signal.aborted) [answer.value, waiting.value] = [given, false];
    },
    { immediate: true },
  );
  return { answer, waiting };
}
