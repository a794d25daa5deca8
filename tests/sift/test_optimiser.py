from tests.sift.shoots import NEEDS_ML

pytestmark = NEEDS_ML


def test_it_takes_the_steps_of_pytorchs_own_adam_and_schedule():
    import torch

    from birdbell.sift.optimiser import OneCycleAdam

    torch.manual_seed(0)
    ours, theirs, inputs = torch.nn.Linear(3, 2), torch.nn.Linear(3, 2), torch.randn(8, 3)
    theirs.load_state_dict(ours.state_dict())
    optimiser, reference = OneCycleAdam(ours, 0.01, 50, 0.2), torch.optim.Adam(theirs.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(reference, 0.01, total_steps=50, pct_start=0.2)
    for _ in range(50):
        optimiser.step(ours(inputs).square().mean())
        reference.zero_grad()
        theirs(inputs).square().mean().backward()
        reference.step()
        schedule.step()
        torch.testing.assert_close(ours.weight, theirs.weight)
