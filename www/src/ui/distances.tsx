import { type AnswerOptions, isQuick, type Plan } from 'endgame-tablebase';
import { useState } from 'preact/hooks';
import { Button } from './controls';
import { costInWords } from './cost';

/**
 * Offers the tables that a question about `subject` has done without, because they are costly. `purpose` says what they
 * would add. Once the visitor has agreed, the options set no limit, so a call that names its distances waits for them.
 */
export function useDistances(subject: string, purpose: string) {
  const [offer, setOffer] = useState<{ subject: string; plan: Plan; isAccepted: boolean }>();
  const current = offer?.subject === subject ? offer : undefined;
  const mayGet = (plan: Plan, isComplete: boolean) => {
    if (isComplete && !isQuick(plan)) setOffer({ subject, plan, isAccepted: false });
    return isQuick(plan);
  };
  const options: AnswerOptions = current?.isAccepted ? {} : { mayGet };
  const notice = current && !current.isAccepted && (
    <div class="row apart notice">
      {purpose} whole tables. {costInWords(current.plan)}
      <Button kind="small" onClick={() => setOffer({ ...current, isAccepted: true })}>
        Get the tables
      </Button>
    </div>
  );
  return { options, isAccepted: !!current?.isAccepted, notice };
}
